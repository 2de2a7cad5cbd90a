"""Whom a strategy plays while it learns: itself, to become the strong bot, or that bot, to exploit it."""

from collections.abc import Callable, Sequence

import numpy as np

from training.exploiter import Exploiter
from training.game import Schedule, Style, Tables, TrainedGame
from training.journal import FIXED, LEARNING, MOST_SEATS
from training.learning import Learner
from training.networks import Networks
from training.search import Search, random_style

Report = Callable[[str], None]

STAGES = 4  # each ends with a report and, among other styles, a search for new exploiters

# The shares of tables among other styles. The rest have only the strategy itself.
WITH_YARDSTICKS = 0.15  # it plays alone among one of the built-in simple bots
WITH_HABITS = 0.1  # some seats have random styles
WITH_EXPLOITER = 0.15  # one seat has a style that a search has found
WITH_LEARNER = 0.4  # one seat is a trained exploiter, if there is one
VARIED = 0.25  # of each kind, the share with other options and numbers of seats


def self_play(game: TrainedGame, steps: int, seed: int, report: Report) -> Networks:
    """Finds a strategy afresh.

    A seat with a habit shows it only in time, so playing among such seats bends even the first moves away
    from an equilibrium. A game that names its `habit_inputs` avoids this: it finds the equilibrium without
    them, and then learns their weights alone.
    """
    networks, schedule = Networks(game.shapes), game.schedule._replace(steps=steps)
    networks.randomise(np.random.default_rng(seed))
    learner = Learner(game, networks, networks, seed)
    if game.habit_inputs is None:
        among_others(learner, schedule, seed, report)
        return networks
    habits = {networks.named[name]: inputs for name, inputs in game.habit_inputs.items()}
    for network, inputs in habits.items():
        network.learns = 1 - network.weights_of(inputs)
        network.weights *= network.learns
    among_itself(learner, schedule, report)
    for network in habits:
        network.learns = 1 - network.learns
    schedule = Schedule(max(STAGES, steps // 8), rate=(0.02, 0.003), entropy=(0.001, 0.001), pull=0.005)
    among_others(learner, schedule, seed, report, Exploiter(game, networks, seed + 1))
    return networks


def among_itself(learner: Learner, schedule: Schedule, report: Report) -> None:
    def learn(rate: float, entropy: float) -> None:
        learner.learn(_own_tables(learner.game, learner.random), rate, entropy, schedule.pull)

    for stage in range(STAGES):
        run_stage(learner.networks, schedule, stage, learn)
        report(f"Stage {stage + 1} of {STAGES} among itself")


def among_others(
    learner: Learner, schedule: Schedule, seed: int, report: Report, rival: Exploiter | None = None
) -> None:
    """`rival` learns meanwhile, so that a habit which is only put on does not pay."""
    game = learner.game
    habits = [random_style(game, learner.random) for _ in range(2000)]
    exploiters = list(game.tricks.values())

    def learn(rate: float, entropy: float) -> None:
        if rival:
            rival.learn(0.005, entropy)
            learner.fixed = rival.networks
        tables = _mixed_tables(game, learner.random, habits, exploiters, WITH_LEARNER if rival else 0)
        learner.learn(tables, rate, entropy, schedule.pull)

    for stage in range(STAGES):
        run_stage(learner.networks, schedule, stage, learn)
        search = Search(game, learner.networks, seed + stage)
        leaders = search.evolve(exploiters[-8:], generations=1, size=15)
        exploiters += [style for _, style in leaders]
        rates = {
            name: 1 - 3 * search.rate(style, 5 * game.batch, seats=3)
            for name, style in game.yardsticks.items()
        }
        among = ", ".join(f"among {name} {rate:.1%}" for name, rate in rates.items())
        report(f"Stage {stage + 1} of {STAGES}: best simple rival {leaders[0][0]:.1%}; strong {among}")


def exploit(game: TrainedGame, strategy: Networks, steps: int, seed: int, report: Report) -> Networks:
    """Trains one seat against three of `strategy`."""
    exploiter = Exploiter(game, strategy, seed)
    first, last = game.schedule.entropy
    schedule = Schedule(steps, rate=(0.008, 0.001), entropy=(first / 2, last / 2))
    for stage in range(STAGES):
        run_stage(exploiter.networks, schedule, stage, exploiter.learn)
        report(f"Stage {stage + 1} of {STAGES}: the learner {np.mean(exploiter.results):.1%}")
        exploiter.results.clear()
    return exploiter.networks


def run_stage(
    networks: Networks, schedule: Schedule, stage: int, learn: Callable[[float, float], None]
) -> None:
    """Calls `learn` with each step's rate and reward for entropy.

    Ends with the weights at their recent mean, which is nearer to an equilibrium than the last are.
    """
    mean, steps = networks.weights.copy(), schedule.steps
    for step in range(stage * steps // STAGES, (stage + 1) * steps // STAGES):
        learn(*schedule.at(step))
        mean += min(1, 4 * STAGES / steps) * (networks.weights - mean)
    networks.weights[:] = mean


def _own_tables(game: TrainedGame, random: np.random.Generator) -> Tables:
    tables = game.tables()
    tables.players[:] = LEARNING
    tables.varied[:] = random.random(game.batch) < VARIED
    tables.seats[tables.varied] = random.integers(game.least_seats, MOST_SEATS + 1, tables.varied.sum())
    return tables


def _mixed_tables(
    game: TrainedGame,
    random: np.random.Generator,
    habits: Sequence[Style],
    exploiters: Sequence[Style],
    with_learner: float,
) -> Tables:
    def one_of(styles: Sequence[Style]) -> Style:
        return styles[int(random.integers(len(styles)))]

    tables = _own_tables(game, random)
    for table, lot in enumerate(random.random(game.batch)):
        if lot >= 1 - with_learner:
            tables.players[table, random.integers(tables.seats[table])] = FIXED
        if lot >= WITH_YARDSTICKS + WITH_HABITS + WITH_EXPLOITER:
            continue
        seats = random.permutation(tables.seats[table])
        if lot < WITH_YARDSTICKS:
            game.seat_style(tables, (table, seats[1:]), one_of(list(game.yardsticks.values())))
        elif lot < WITH_YARDSTICKS + WITH_HABITS:
            for seat in seats[: random.integers(1, len(seats))]:
                game.seat_style(tables, (table, seat), one_of(habits))
        else:
            game.seat_style(tables, (table, seats[0]), one_of(exploiters))
    return tables
