"""Who came where in a game that was played to its end."""

from collections.abc import Mapping
from typing import NamedTuple

from facedown.engine.choices import Seat


class Place(NamedTuple):
    """1 is best. Seats that tie share a place, and the next is skipped."""

    seat: Seat
    place: int
    score: float | None = None


def ranked(merits: Mapping[Seat, float], scored: bool = False) -> list[Place]:
    """A place for each seat, in the order given: the higher its merit, the better.

    With `scored`, a seat's merit is also its score.
    """
    return [
        Place(seat, 1 + sum(other > merit for other in merits.values()), merit if scored else None)
        for seat, merit in merits.items()
    ]
