"""Saves parsing the same line again: a log repeats a few hundred moves many times over."""

from facedown.engine import IllegalMove, LegalMove, Move, Seat
from facedown.engine.games import AnyGame

MOST_LINES = 4096

_parsed: dict[tuple[str, str], Move] = {}  # by the game's name and the line


def check_line(game: AnyGame, seat: Seat, line: str) -> LegalMove:
    """The same move or refusal as `game.check`.

    With other choices on offer a line can mean another move, so a cached one counts only if the game
    accepts it now and spells it as this very line.
    """
    if cached := _parsed.get((game.name, line)):
        try:
            if (move := game.check(seat, cached)).text == line:
                return move
        except IllegalMove:
            pass
    move = game.check(seat, line)
    if len(_parsed) >= MOST_LINES:
        _parsed.clear()
    _parsed[game.name, line] = Move(move.verb, dict(move.values))
    return move
