"""Who came where in a game that was played to its end."""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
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


def checked(places: Iterable[Place], seats: Sequence[Seat]) -> list[Place]:
    """In the order of the seats. Raises ValueError unless they keep the contract of `Place`."""
    ordered = sorted((Place(*each) for each in places), key=lambda each: seats.index(each.seat))
    due = ranked({each.seat: -each.place for each in ordered})
    if len(due) != len(seats) or [each[:2] for each in ordered] != [each[:2] for each in due]:
        raise ValueError("final_places must give each seat one place, and skip places only after a tie.")
    if not all(each.score is None or isfinite(each.score) for each in ordered):
        raise ValueError("A score must be a finite number.")
    return ordered
