"""Questions for a game, whose answers two games can be compared by."""

from typing import Any

from facedown.engine import IllegalMove, Move, Seat
from facedown.engine.games import AnyGame


def answer(game: AnyGame, seat: Seat, move: Move | str) -> str:
    """What the seat would be told if it tried the move."""
    try:
        return f"legal: {game.check(seat, move).text}"
    except IllegalMove as refusal:
        return f"refused: {refusal!r}"


def outward(game: AnyGame) -> dict[str, Any]:
    """All that can be asked of a game."""
    return {
        "position": game.position(),
        "views": {viewer or "spectator": game.view(viewer) for viewer in (None, *game.seats)},
        "prompts": {seat: game.prompt(seat) for seat in game.waiting},
    }
