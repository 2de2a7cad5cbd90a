"""The part of a power or an Edict that the state of a hand needs. `units` adds how one is played."""

from typing import ClassVar

from facedown.engine.cosmic.hooks import HandT, Hooks, PlayerT
from facedown.engine.cosmic.phases import When


class UnitBase(Hooks[HandT, PlayerT]):
    kind: ClassVar[str]
    rule: ClassVar[str]
    when: ClassVar[When]
    usage: ClassVar[str | None] = None  # what follows the verb, for the manual; None if it has no move
    words: ClassVar[tuple[str, ...]] = ()  # what its slots offer, besides seats and cards
    aloud: ClassVar[bool] = False  # whether the cards that its move names are public

    def __init__(self, name: str) -> None:
        self.name = name
        self.verb = f"{self.kind} {name}"

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").title()
