"""All that a bot is given."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

from facedown.engine import Happening, Move, Prompt, Seat, View

MEMORY = 300  # happenings


@dataclass(slots=True)
class Situation:
    """What a seat knows when it is prompted.

    A bot keeps nothing between moves, so any worker can play its next one. `happenings` are those
    of the table's last MEMORY that the seat was told of, oldest first.
    """

    game: str
    options: View
    seat: Seat
    view: View
    prompt: Prompt
    happenings: Sequence[Happening]
    random: Random


Bot: TypeAlias = Callable[[Situation], Move | str]


class Story:
    """A game's happenings, sorted by who was told as they come, so that each move need not sift them."""

    def __init__(self, seats: Iterable[Seat]) -> None:
        self._length = 0
        self._told: dict[Seat, tuple[list[int], list[Happening]]] = {seat: ([], []) for seat in seats}

    def add(self, happenings: Iterable[Happening]) -> None:
        for happening in happenings:
            for seat, (places, told) in self._told.items():
                if happening.is_for(seat):
                    places.append(self._length)
                    told.append(happening)
            self._length += 1

    def remembered_by(self, seat: Seat) -> list[Happening]:
        """For `Situation.happenings`."""
        places, told = self._told[seat]
        return told[bisect_left(places, self._length - MEMORY) :]
