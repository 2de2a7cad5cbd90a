"""Compiles a game's model with Numba. The model is plain Python, and runs without it too, far more slowly.

In a function that has a comprehension, Numba 0.68 silently drops writes to the arrays of a named tuple,
unless that tuple is an argument. So the compiled model is checked against the plain one before it is used.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from inspect import getmembers, isfunction
from types import ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from training import journal, luck, networks
from training.cockroach import record
from training.cockroach.equilibrium import Recorder, SelfPlay
from training.cockroach.model import GAME as COCKROACH
from training.game import TrainedGame
from training.journal import LEARNING
from training.networks import Array

CHECKED_GAMES = 8

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(game: TrainedGame) -> TrainedGame:
    fast = replace(game, play=_compiled(game.play, (*game.modules, journal, luck, networks)))
    _check(_trace(fast), _trace(game))
    return fast


def compiled_recorder() -> Recorder:
    """For self-play at Cockroach Poker."""
    fast = _compiled(record.play_and_record, (*COCKROACH.modules, record, journal, luck, networks))
    strategy = networks.Networks(COCKROACH.shapes)
    strategy.randomise(np.random.default_rng(0))
    found, plain = (SelfPlay(strategy, 0, each).sample(0, 0.5) for each in (fast, record.play_and_record))
    for ours, expected in zip((*found.links, *found.stakes), (*plain.links, *plain.stakes), strict=True):
        _check(ours, expected)
    return fast


def _compiled(entry: Function, modules: Iterable[ModuleType]) -> Function:
    import numba.extending  # only the `training` extra has it

    compiler: Any = numba  # it has types for only a part of itself
    register = compiler.extending.register_jitable(fastmath=True, forceinline=True, error_model="numpy")
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register(function)
    return cast(Function, compiler.njit(entry))


def _check(found: Array, plain: Array) -> None:
    np.testing.assert_allclose(found, plain, atol=1e-3, err_msg="Numba has changed the model.")


def _trace(game: TrainedGame) -> Array:
    """The position before every round of a few seeded games, each with a simple policy in one seat."""
    game, random = replace(game, batch=CHECKED_GAMES), np.random.default_rng(0)
    strategy = networks.Networks(game.shapes)
    strategy.randomise(random)
    tables, written = game.tables(), game.journal(strategy, strategy)
    tables.players[:, 0], tables.varied[::2] = LEARNING, True
    styles = [*game.yardsticks.values(), *game.tricks.values()]
    for table in range(CHECKED_GAMES):
        game.seat_style(tables, (table, 1), styles[table % len(styles)])
    game.run(tables, written, random)
    return written.positions[: written.used[journal.ROUNDS]]
