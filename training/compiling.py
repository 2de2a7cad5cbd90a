"""Compiles a game's model with Numba. The model is plain Python, and runs without it too, far more slowly.

In a function that has a comprehension, Numba 0.68 silently drops writes to the arrays of a named tuple,
unless that tuple is an argument. So the compiled model is checked against the plain one before it is used.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from inspect import getmembers, isfunction
from types import ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from training import journal, luck, networks
from training.cockroach import decisions, endings, guest, layers, options, prospects, self_play, sums
from training.cockroach.equilibrium import Play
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


def compiled_self_play() -> Play:
    """At Cockroach Poker."""
    small = (*COCKROACH.modules, sums, endings, journal, luck, networks)
    large = (self_play, guest, options, decisions, prospects, layers)
    fast = _compiled(self_play.play_and_learn, small, large)
    _check(_gradients(fast), _gradients(self_play.play_and_learn))
    return fast


def _compiled(entry: Function, small: Sequence[ModuleType], large: Sequence[ModuleType] = ()) -> Function:
    """The functions of the `small` modules are inlined."""
    import numba.extending  # only the `training` extra has it

    compiler: Any = numba  # it has types for only a part of itself
    for module in (*small, *large):
        flags = {"fastmath": True, "forceinline": module in small, "error_model": "numpy"}
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                compiler.extending.register_jitable(**flags)(function)
    return cast(Function, compiler.njit(entry, nogil=True))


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


def _gradients(play: Play) -> Array:
    """From two seeded games of self-play, and one with a guest."""
    random, shapes = np.random.default_rng(0), (COCKROACH.shapes,) * 3 + (prospects.SHAPES,)
    untrained = [networks.Networks(each) for each in shapes]
    for each in untrained:
        each.randomise(random)
    pupils = decisions.Pupils(*map(layers.pupil_of, untrained))
    aims = decisions.Aims(0.1, 0.2, 0.3, 0.4, 0.5)
    for games, rival in (2, None), (1, untrained[2]):
        play(games, 4, True, guest.guest_of(rival, untrained[0]), pupils, aims, random)
    return np.concatenate([pupil.gradient.ravel() for pupil in pupils])
