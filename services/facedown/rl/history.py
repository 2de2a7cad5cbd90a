"""The happenings that an observation draws on, which must be the same in training and at a live table."""

from collections import deque
from collections.abc import Iterable

from facedown.engine import Happening
from facedown.table.kinds import is_about_the_table

LENGTH = 64


class History:
    """The last of the game's happenings that one seat was told of, oldest first.

    A live table's own are left out, since an environment has no people, clocks or host.
    """

    def __init__(self, seat: str) -> None:
        self._seat = seat
        self._told: deque[Happening] = deque(maxlen=LENGTH)

    def add(self, happenings: Iterable[Happening]) -> None:
        for each in happenings:
            if each.is_for(self._seat) and not is_about_the_table(each):
                self._told.append(each)

    def told(self) -> list[Happening]:
        return list(self._told)
