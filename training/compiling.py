"""Compiles a game's model with Numba. The model is plain Python, and runs without it too, far more slowly.

In a function that has a comprehension, Numba 0.68 silently drops writes to the arrays of a named tuple,
unless that tuple is an argument. So the compiled model is checked against the plain one before it is used.
"""

from dataclasses import replace
from inspect import getmembers, isfunction
from typing import Any

import numpy as np

from training import journal, luck, networks
from training.game import TrainedGame
from training.journal import LEARNING
from training.networks import Array

CHECKED_GAMES = 8


def compiled(game: TrainedGame) -> TrainedGame:
    import numba.extending  # only the `training` extra has it

    compiler: Any = numba  # it has types for only a part of itself
    for module in (*game.modules, journal, luck, networks):
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                compiler.extending.register_jitable(fastmath=True, forceinline=True, error_model="numpy")(
                    function
                )
    fast = replace(game, play=compiler.njit(game.play))
    np.testing.assert_allclose(_trace(fast), _trace(game), atol=1e-3, err_msg="Numba has changed the model.")
    return fast


def _trace(game: TrainedGame) -> Array:
    """The position before every round of a few seeded games, each with a simple policy in one seat."""
    game, random = replace(game, batch=CHECKED_GAMES), np.random.default_rng(0)
    strategy = networks.Networks(game.shapes)
    strategy.randomise(random)
    tables, record = game.tables(), game.journal(strategy, strategy)
    tables.players[:, 0], tables.varied[::2] = LEARNING, True
    styles = [*game.yardsticks.values(), *game.tricks.values()]
    for table in range(CHECKED_GAMES):
        game.seat_style(tables, (table, 1), styles[table % len(styles)])
    game.run(tables, record, random)
    return record.positions[: record.used[journal.ROUNDS]]
