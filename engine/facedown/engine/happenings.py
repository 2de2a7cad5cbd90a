"""What a move brought about, and who may know."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from facedown.engine.choices import Seat

# The kinds of happening by which the rules show a hidden card: to everyone, or to its `seat` alone.
Reveals: TypeAlias = Mapping[str, Literal["public", "private"]]


class Happening(NamedTuple):
    """One fact, as a sentence and as data. It is public unless it is made with `only_for`.

    Ask `is_for` rather than test `audience`: None is everyone and () is nobody, and both are false.
    """

    kind: str
    text: str
    seat: Seat = ""
    target: Seat = ""
    cards: tuple[str, ...] = ()
    amount: int = 0
    word: str = ""
    audience: tuple[Seat, ...] | None = None

    def only_for(self, seat: Seat, *others: Seat) -> "Happening":
        """The same fact, as a secret of one seat or more."""
        return Happening(*self[:-1], (seat, *others))

    def is_for(self, viewer: Seat | None) -> bool:
        """Whether this seat may know it, or a spectator if `viewer` is None."""
        return self.audience is None or viewer in self.audience


def seen_by(viewer: Seat | None, happenings: Iterable[Happening]) -> list[Happening]:
    """What one seat may know, or a spectator if `viewer` is None."""
    return [each for each in happenings if each.is_for(viewer)]
