"""Checks that nothing but its moves decides a game. Each plays one, and raises GameFault."""

import json
import pickle
from contextlib import suppress
from copy import deepcopy
from typing import cast

from facedown.engine import IllegalMove, Move
from facedown.engine.games import AnyGame
from facedown.table.plain_data import NotPlain, from_plain, to_plain
from facedown.testing.differences import require_same
from facedown.testing.playouts import GameFault, Playout, require
from facedown.testing.probes import answer, outward


def refusals_change_nothing(run: Playout) -> None:
    run.start()
    game, untroubled = run.game, run.new()
    untroubled.start()
    for seat, move in run.turns():
        tried = []
        for meddler in (seat, run.random.choice(game.seats)):
            wild = run.wild_move(meddler)
            if answer(game, meddler, wild).startswith("refused"):
                run.tally["refusals"] += 1
                tried.append(f"{meddler} {wild if isinstance(wild, str) else wild.verb}")
                try:
                    game.apply(meddler, wild)
                except IllegalMove as refusal:
                    require(str(refusal), f"{tried[-1]!r} is refused without a reason.")
                else:
                    raise GameFault(f"check() refuses {tried[-1]!r}, but apply() plays it.")
        fault = f"The game is not the same after refusing {tried} as one that was not asked."
        require_same(game.position(), untroubled.position(), fault)
        require_same(run.play(seat, move), untroubled.apply(seat, move), fault)
    require_same(outward(game), outward(untroubled), "Refused moves have changed the game.")


def replays_agree(run: Playout) -> None:
    """A replay builds no prompts and asks for no views, so it also shows whether those change the game."""
    replayed, fault = run.new(), "A replay with the same seed and lines gives another game."
    require_same(run.start(), replayed.start(), fault)
    require_same(run.game.position(), replayed.position(), fault)
    for seat, move in run.turns():
        run.game.view(seat)
        wild = run.wild_move(seat)
        require_same(answer(run.game, seat, wild), answer(replayed, seat, wild), f"{fault} Try {wild!r}.")
        require_same(run.play(seat, move), replayed.apply(seat, move.text), fault)
        require_same(run.game.position(), replayed.position(), fault)
    require_same(outward(run.game), outward(replayed), fault)


def checkpoints_agree(run: Playout) -> None:
    run.start()
    restored, fault = _restored(run.game, 0), "A game that was saved and restored differs from the original."
    for seat, move in run.turns():
        if run.random.random() < 0.2 and run.is_watched():
            run.tally["checkpoints"] += 1
            restored = _restored(restored, run.tally["checkpoints"])
            require_same(outward(run.game), outward(restored), fault)
        require_same(run.play(seat, move), restored.apply(seat, Move(move.verb, move.values)), fault)
    require_same(outward(run.game), outward(restored), fault)


def _restored(game: AnyGame, turn: int) -> AnyGame:
    """By turns: pickled, in a worker's format if the game's classes allow that, and deep-copied."""
    if turn % 3 == 0:
        return cast(AnyGame, pickle.loads(pickle.dumps(game)))
    if turn % 3 == 1:
        with suppress(NotPlain):
            return cast(AnyGame, from_plain(json.loads(json.dumps(to_plain(game)))))
    return deepcopy(game)
