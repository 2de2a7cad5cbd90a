"""Whom a strategy plays while it learns: itself, to become the strong bot, or that bot, to exploit it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from training.game import Style, Tables, TrainedGame
from training.journal import LEARNING, MOST_SEATS
from training.learning import Learner
from training.networks import Networks
from training.search import Search, random_style

Report = Callable[[str], None]

STAGES = 4  # each ends with a report and, in self-play, a search for new exploiters
RATES = (0.008, 0.001)  # of learning, at the start and the end

# The shares of self-play's tables. The rest have only the strategy itself.
WITH_YARDSTICKS = 0.15  # it plays alone among one of the built-in simple bots
WITH_HABITS = 0.1  # some seats have random styles
WITH_EXPLOITER = 0.15  # one seat has a style that a search has found
VARIED = 0.25  # of each kind, the share with other options and numbers of seats


def self_play(game: TrainedGame, networks: Networks, steps: int, seed: int, report: Report) -> None:
    """Trains `networks` in place."""
    learner = Learner(game, networks, networks, seed)
    habits = [random_style(game, learner.random) for _ in range(2000)]
    exploiters = list(game.tricks.values())
    for stage in range(STAGES):
        run_stage(learner, stage, steps, partial(_mixed_tables, game, learner.random, habits, exploiters))
        search = Search(game, networks, seed + stage)
        leaders = search.evolve(exploiters[-8:], generations=1, size=15)
        exploiters += [style for _, style in leaders]
        rates = {
            name: 1 - 3 * search.rate(style, 5 * game.batch, seats=3)
            for name, style in game.yardsticks.items()
        }
        among = ", ".join(f"among {name} {rate:.1%}" for name, rate in rates.items())
        report(f"Stage {stage + 1} of {STAGES}: best simple rival {leaders[0][0]:.1%}; strong {among}")


def exploit(game: TrainedGame, strategy: Networks, steps: int, seed: int, report: Report) -> Networks:
    """Trains one seat against three of `strategy`. It starts as a copy with its odds flattened."""
    networks, rows = Networks(game.shapes), np.arange(game.batch)
    networks.weights[:] = strategy.weights
    for network in networks.named.values():
        network.layers[-1] *= 0.5
    learner = Learner(game, networks, strategy, seed)
    played: list[Tables] = []

    def tables() -> Tables:
        played.append(game.tables())
        played[-1].players[rows, rows % 4] = LEARNING
        return played[-1]

    for stage in range(STAGES):
        run_stage(learner, stage, steps, tables, entropy_scale=0.5)
        rate = np.mean([each.results[rows, rows % 4] for each in played])
        report(f"Stage {stage + 1} of {STAGES}: the learner {rate:.1%}")
        played.clear()
    return networks


def run_stage(
    learner: Learner, stage: int, steps: int, tables: Callable[[], Tables], entropy_scale: float = 1
) -> None:
    """Ends with the weights at their recent mean, which is nearer to an equilibrium than the last are."""
    mean = learner.networks.weights.copy()
    for step in range(stage * steps // STAGES, (stage + 1) * steps // STAGES):
        rate, entropy = (a * (b / a) ** (step / steps) for a, b in (RATES, learner.game.entropy))
        learner.learn(tables(), rate, entropy * entropy_scale)
        mean += min(1, 4 * STAGES / steps) * (learner.networks.weights - mean)
    learner.networks.weights[:] = mean


def _mixed_tables(
    game: TrainedGame, random: np.random.Generator, habits: Sequence[Style], exploiters: Sequence[Style]
) -> Tables:
    def one_of(styles: Sequence[Style]) -> Style:
        return styles[int(random.integers(len(styles)))]

    tables = game.tables()
    tables.players[:] = LEARNING
    tables.varied[:] = random.random(game.batch) < VARIED
    tables.seats[tables.varied] = random.integers(game.least_seats, MOST_SEATS + 1, tables.varied.sum())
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
