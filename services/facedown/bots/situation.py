"""All that a bot is given."""

from collections.abc import Callable, Sequence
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
