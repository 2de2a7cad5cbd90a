"""A cached line is judged as the game itself judges it."""

from random import Random

import pytest

from facedown.engine import IllegalMove
from facedown.table import move_cache
from tests.engine.tables import TABLES, random_turns


def judged(check, *arguments):
    try:
        move = check(*arguments)
    except IllegalMove as refusal:
        return type(refusal), str(refusal)
    return move, move.choice


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_line_met_before_gets_the_same_move_or_refusal(table):
    game, random, lines = table.started(0), Random(0), []
    for seat, move in random_turns(game, random):
        lines += [move.text, move.text.upper()]
        for line in (move.text, move.text, random.choice(lines)):
            assert judged(move_cache.check_line, game, seat, line) == judged(game.check, seat, line)
        game.play(seat, move)


def test_the_cache_is_bounded():
    game = TABLES[0].started(0)
    line = game.check("p1", game.prompt("p1").default).text
    for count in range(move_cache.MOST_LINES + 1):
        before, after = divmod(count, 100)
        move_cache.check_line(game, "p1", " " * before + line + " " * after)
    assert 0 < len(move_cache._parsed) <= move_cache.MOST_LINES
