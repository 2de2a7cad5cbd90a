"""What a move brought about, and who may know."""

from collections.abc import Iterable
from typing import NamedTuple

from facedown.engine.choices import Seat


class Happening(NamedTuple):
    """One fact, as a sentence and as data. An `audience` of None is everyone, spectators too."""

    kind: str
    text: str
    seat: Seat = ""
    target: Seat = ""
    cards: tuple[str, ...] = ()
    amount: int = 0
    word: str = ""
    audience: tuple[Seat, ...] | None = None


def seen_by(viewer: Seat | None, happenings: Iterable[Happening]) -> list[Happening]:
    """What one seat may know, or a spectator if `viewer` is None."""
    return [each for each in happenings if each.audience is None or viewer in each.audience]
