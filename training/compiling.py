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

from training import journal, luck, plain
from training.cockroach import (
    arrays,
    decisions,
    emphasis,
    endings,
    layers,
    loops,
    options,
    prospects,
    rooms,
    self_play,
    sums,
)
from training.cockroach.model import GAME as COCKROACH
from training.cockroach.networks import RankNetworks
from training.cockroach.sparring import Play
from training.game import TrainedGame
from training.journal import LEARNING
from training.networks import Array

CHECKED_GAMES = 8

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(game: TrainedGame) -> TrainedGame:
    fast = replace(game, play=_compiled(game.play, (*game.modules, journal, luck, plain), [layers]))
    _check(_trace(fast), _trace(game))
    return fast


def compiled_self_play() -> Play:
    """At Cockroach Poker."""
    small = (*COCKROACH.modules, sums, luck)
    large = (self_play, rooms, options, decisions, emphasis, prospects, endings, layers)
    fast = _compiled(self_play.play_and_learn, small, large)
    _check(_gradients(fast), _gradients(self_play.play_and_learn))
    return fast


def _compiled(entry: Function, small: Sequence[ModuleType], large: Sequence[ModuleType]) -> Function:
    """The functions of the `small` modules are inlined."""
    import numba.extending  # only the `training` extra has it

    compiler: Any = numba  # it has types for only a part of itself
    for module in (*small, *large, arrays):
        flags = {"fastmath": True, "forceinline": module in small, "error_model": "numpy"}
        for name, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                body = getattr(loops, name) if module is arrays else function
                compiler.extending.overload(function, flags, strict=False)(_always(body))
    return cast(Function, compiler.njit(entry, nogil=True))


def _always(body: Function) -> Callable[..., Function]:
    """Numba asks which code to compile for each set of types."""
    return lambda *_: body


def _check(found: list[Array], expected: list[Array]) -> None:
    """Each array is judged on its own scale."""
    for got, wanted in zip(found, expected, strict=True):
        tolerance = 1e-3 * np.abs(wanted).max()
        np.testing.assert_allclose(got, wanted, atol=tolerance, err_msg="Numba has changed the model.")


def _trace(game: TrainedGame) -> list[Array]:
    """All that is learnt from in a few seeded games, each with a simple policy in one seat."""
    game, random = replace(game, batch=CHECKED_GAMES), np.random.default_rng(0)
    strategy = game.networks()
    strategy.randomise(random)
    tables, written = game.tables(), game.journal(strategy, strategy)
    tables.players[:, 0], tables.varied[::2] = LEARNING, True
    styles = [*game.yardsticks.values(), *game.tricks.values()]
    for table in range(CHECKED_GAMES):
        game.seat_style(tables, (table, 1), styles[table % len(styles)])
    game.run(tables, written, random)
    rows, decisions, rounds = written.used
    positions = written.positions[:rounds]
    return [written.rows[:rows], written.allowed[:rows], *written.decisions[:decisions].T, positions]


def _gradients(play: Play) -> list[Array]:
    """Matrix by matrix, from two seeded rounds in each of two rooms."""
    random, strategies = np.random.default_rng(0), [RankNetworks() for _ in range(3)]
    for each in strategies:
        each.randomise(random)
    anchor, *learning = *(each.matrices for each in strategies), prospects.new_critic(random)
    learning[-1][-1] *= 20  # so that it matters who takes a card
    pupils = [decisions.Pupil(weights, np.zeros_like(weights)) for weights in learning]
    aims = decisions.Aims(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, lifts_rare=True)
    for room in [rooms.new_room(*each, rooms.MIXED, random) for each in ((4, 4, False), (3, 4, True))] * 2:
        play(room, decisions.Pupils(anchor, *pupils), aims, random)
    return [matrix for pupil in pupils for matrix in pupil.gradient.reshape(-1, *pupil.gradient.shape[-2:])]
