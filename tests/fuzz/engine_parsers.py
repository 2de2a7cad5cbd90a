"""What must hold of any input to the notation and to scenario files.

Hypothesis drives these in tests/engine/test_parsers_fuzzed.py. For a longer, coverage-guided run:

    pip install atheris
    mkdir corpus && cp examples/scenarios/* corpus
    python -m tests.fuzz.engine_parsers corpus -max_total_time=120
"""

import json
import sys
from copy import deepcopy
from functools import cache
from random import Random

from facedown.engine import BadSetup, IllegalMove, Seat
from facedown.engine.games import AnyGame
from facedown.engine.scenario import play_scenario
from tests.engine.tables import TABLES, random_turns


@cache
def positions() -> list[tuple[AnyGame, Seat]]:
    """A game and a waiting seat for every verb that random play is offered."""
    found = {}
    for table in TABLES:
        game = table.started(0)
        for seat, move in random_turns(game, Random(0)):
            if new := [c.verb for c in game.prompt(seat).choices if (game.name, c.verb) not in found]:
                found[game.name, new[0]] = deepcopy(game), seat
            game.play(seat, move)
    return list(found.values())


def read_move(game: AnyGame, seat: Seat, text: str) -> None:
    """A line is refused with a printable sentence, or is a move whose spelling reads back."""
    try:
        move = game.check(seat, text)
    except IllegalMove as refusal:
        _check_message(refusal)
    else:
        assert game.check(seat, move.text) == move


def read_file(data: bytes) -> None:
    """A file is refused with a printable sentence, or ends in a position that is JSON."""
    try:
        replay = play_scenario(data)
    except (BadSetup, IllegalMove) as refusal:
        _check_message(refusal)
    else:
        json.dumps([replay.position(), replay.position("p1")])


def _check_message(refusal: Exception) -> None:
    assert 10 < len(str(refusal)) < 5000
    assert str(refusal).isprintable()


def _one_input(data: bytes) -> None:
    read_file(data)
    if data:
        read_move(*positions()[data[0] % len(positions())], data[1:].decode(errors="replace"))


if __name__ == "__main__":
    import atheris

    positions()
    atheris.instrument_all()
    atheris.Setup(sys.argv, _one_input)
    atheris.Fuzz()
