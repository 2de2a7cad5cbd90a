"""An event before it is written."""

from dataclasses import dataclass
from functools import lru_cache

from facedown.engine import LegalMove, Seat
from facedown.table.entries import Text
from facedown.table.events import Action, Cause, Moved


@dataclass(slots=True)
class NewEvent:
    """An event before it has its number and time: an action, its cause, and the seat that it is about."""

    cause: Cause
    action: Action
    seat: Seat = ""
    checked: LegalMove | None = None  # the move, if the caller has checked it already
    text: Text | None = None  # what the action's `text_hash` stands for, unless that has been erased


def new_move(cause: Cause, seat: Seat, move: LegalMove) -> NewEvent:
    return NewEvent(cause, _moved(move.text), seat, move)


@lru_cache(4096)
def _moved(text: str) -> Moved:
    return Moved(move=text)
