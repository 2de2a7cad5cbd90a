"""Whom a strategy plays while it learns: itself, the strong bot, or simple policies."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from training.exploiter import Exploiter, with_one_rival
from training.game import Schedule, Style, Tables, TrainedGame
from training.journal import LEARNING, MOST_SEATS
from training.learning import Learner
from training.networks import Array, Networks
from training.search import Search, random_style

Report = Callable[[str], None]

STAGES = 4  # each ends with a report and, in `self_play`, a search for new exploiters
HABITS = 2000  # the random styles that a run draws its simple rivals from

# The shares of tables among other styles. The rest have only the strategy itself.
WITH_YARDSTICKS = 0.15  # it plays alone among one of the built-in simple bots
WITH_HABITS = 0.1  # some seats have random styles
WITH_EXPLOITER = 0.15  # one seat has a style that a search has found
VARIED = 0.25  # of each kind, the share with other options and numbers of seats

HUNT_SCHEDULE = Schedule(2000, rate=(0.004, 0.0005), mixing=(0.003, 0.001))
HUNTED_YARDSTICKS = 0.2  # in `hunt`, the share of tables with a built-in simple bot in every other seat


def self_play(game: TrainedGame, steps: int, seed: int, report: Report) -> Networks:
    """Finds a strategy afresh, by policy gradients."""
    networks, schedule = game.networks(), game.schedule._replace(steps=steps)
    networks.randomise(np.random.default_rng(seed))
    learner = Learner(game, networks, networks, seed)
    habits = [random_style(game, learner.random) for _ in range(HABITS)]
    exploiters = list(game.tricks.values())

    def learn(rate: float, entropy: float) -> None:
        learner.learn(_mixed_tables(game, learner.random, habits, exploiters), rate, entropy)

    for stage in range(STAGES):
        run_stage(networks.weights, schedule, stage, learn)
        search = Search(game, networks, seed + stage)
        leaders = search.evolve(exploiters[-8:], generations=1, size=15)
        exploiters += [style for _, style in leaders]
        rates = {
            name: 1 - 3 * search.rate(style, 5 * game.batch, seats=3)
            for name, style in game.yardsticks.items()
        }
        among = ", ".join(f"among {name} {rate:.1%}" for name, rate in rates.items())
        report(f"Stage {stage + 1} of {STAGES}: best simple rival {leaders[0][0]:.1%}; strong {among}")
    return networks


def exploit(game: TrainedGame, strategy: Networks, steps: int, seed: int, report: Report) -> Networks:
    """Trains one seat against three of `strategy`."""
    schedule = game.learner_schedule._replace(steps=steps)
    return _train(Exploiter(game, strategy, seed), partial(with_one_rival, game), schedule, report)


def hunt(game: TrainedGame, strategy: Networks, steps: int, seed: int, report: Report) -> Networks:
    """Trains a copy of `strategy` at tables where every other seat has a simple policy."""
    hunter = Exploiter(game, strategy, seed)
    habits = [random_style(game, hunter.learner.random) for _ in range(HABITS)]
    new_tables = partial(_simple_tables, game, hunter.learner.random, habits)
    return _train(hunter, new_tables, HUNT_SCHEDULE._replace(steps=steps), report)


def _train(
    exploiter: Exploiter, new_tables: Callable[[], Tables], schedule: Schedule, report: Report
) -> Networks:
    for stage in range(STAGES):
        run_stage(exploiter.networks.weights, schedule, stage, partial(exploiter.learn, new_tables))
        report(f"Stage {stage + 1} of {STAGES}: the learner {np.mean(exploiter.results):.1%}")
        exploiter.results.clear()
    return exploiter.networks


def run_stage(weights: Array, schedule: Schedule, stage: int, learn: Callable[[float, float], None]) -> None:
    """Calls `learn` with each step's rate and mixing.

    Ends with the weights at their recent mean, which is nearer to an equilibrium than the last are.
    """
    mean, steps = weights.copy(), schedule.steps
    for step in range(stage * steps // STAGES, (stage + 1) * steps // STAGES):
        learn(*schedule.at(step))
        mean += min(1, 1 / schedule.memory / steps) * (weights - mean)
    weights[:] = mean


def own_tables(game: TrainedGame, random: np.random.Generator, varied: float) -> Tables:
    tables = game.tables()
    tables.players[:] = LEARNING
    tables.varied[:] = random.random(game.batch) < varied
    tables.seats[tables.varied] = random.integers(game.least_seats, MOST_SEATS + 1, tables.varied.sum())
    return tables


def _mixed_tables(
    game: TrainedGame,
    random: np.random.Generator,
    habits: Sequence[Style],
    exploiters: Sequence[Style],
) -> Tables:
    def one_of(styles: Sequence[Style]) -> Style:
        return styles[int(random.integers(len(styles)))]

    tables = own_tables(game, random, VARIED)
    for table, lot in enumerate(random.random(game.batch)):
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


def _simple_tables(game: TrainedGame, random: np.random.Generator, habits: Sequence[Style]) -> Tables:
    """One seat learns at each. The options are the defaults, and some tables have more seats."""
    tables = own_tables(game, random, varied=0)
    for table, lot in enumerate(random.random(game.batch)):
        if random.random() < VARIED:
            tables.seats[table] = random.integers(5, MOST_SEATS + 1)
        styles = list(game.yardsticks.values()) if lot < HUNTED_YARDSTICKS else habits
        for seat in range(MOST_SEATS):
            if seat != table % tables.seats[table]:
                game.seat_style(tables, (table, seat), styles[int(random.integers(len(styles)))])
    return tables
