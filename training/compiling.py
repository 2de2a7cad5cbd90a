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
from training.cockroach import endings, record
from training.cockroach.equilibrium import Recorder
from training.cockroach.model import GAME as COCKROACH
from training.game import TrainedGame
from training.journal import LEARNING
from training.networks import Array
from training.regimes import own_tables

CHECKED_GAMES = 8

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(game: TrainedGame) -> TrainedGame:
    fast = replace(game, play=_compiled(game.play, (*game.modules, journal, luck, networks)))
    _check(_trace(fast), _trace(game))
    return fast


def compiled_recorder() -> Recorder:
    """For self-play at Cockroach Poker."""
    fast = _compiled(record.play_and_record, (*COCKROACH.modules, record, endings, journal, luck, networks))
    for found, plain in zip(_record(fast), _record(record.play_and_record), strict=True):
        _check(found, plain)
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


def _record(recorder: Recorder) -> list[Array]:
    """All that is recorded of a few seeded games of self-play."""
    game, random = replace(COCKROACH, batch=CHECKED_GAMES), np.random.default_rng(0)
    strategy, (links, ends) = networks.Networks(game.shapes), record.new_record(CHECKED_GAMES)
    strategy.randomise(random)
    count, rounds = recorder(
        own_tables(game, random, 0.5), game.journal(strategy, strategy), links, ends, random
    )
    return [each[:count] for each in links] + [each[:rounds] for each in ends]
