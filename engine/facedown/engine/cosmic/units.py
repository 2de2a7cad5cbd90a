"""What a power or an Edict is: a name, a rule, its steps, its slots, and its effect or hooks."""

import importlib
import pkgutil
from collections.abc import Iterable, Sequence
from typing import TypeVar

from facedown.engine.choices import Choice, Pick, Slot
from facedown.engine.cosmic.asks import Flow
from facedown.engine.cosmic.cards import Cards
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.player import Play as Play
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.unit_base import UnitBase


class Unit(UnitBase[Hand, Player]):
    """A power or an Edict. All tables share one instance, named after its file, so it keeps no state."""

    def refusal(self, hand: Hand, player: Player) -> str | None:
        """Why the seat cannot play it now, although the step is right."""
        return None

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        """A slot that cannot be filled keeps the move off the offer, and its rule says why."""
        return ()

    def choices(self, hand: Hand, player: Player) -> list[Choice]:
        """Overridden by a move that has several forms."""
        return [Choice(self.verb, self.slots(hand, player))]

    def answered_by(self, hand: Hand) -> str | None:
        """The Edict that other seats may play in reaction. Without one, no reaction opens."""
        return None

    def resolve(self, hand: Hand, play: Play) -> Flow[None] | None:
        """The effect of a play that was not cancelled. One that asks a seat is a generator."""
        return None


class Power(Unit):
    kind = "power"

    def refusal(self, hand: Hand, player: Player) -> str | None:
        return f"{self.title} is used once a hand." if self.uses(player) else None

    def answered_by(self, hand: Hand) -> str | None:
        return "cosmic-zap"

    def uses(self, player: Player) -> list[Play]:
        return [use for use in player.uses if use.unit is self]


class Edict(Unit):
    kind = "edict"


def target(players: Iterable[Player], rule: str = "The target is another seat in the hand") -> Pick:
    return Pick("target", "seat", tuple(sorted([player.seat for player in players])), rule=rule)


def some_of(cards: Cards, rule: str) -> Pick:
    """One or more of these cards."""
    return Pick("cards", "card", cards, 1, len(cards), rule=rule)


UnitT = TypeVar("UnitT", bound=Unit)


def discover(package: str, path: Sequence[str], kind: type[UnitT]) -> dict[str, UnitT]:
    """The one unit in each file of a package, by name, in alphabetical order."""
    units = {}
    for file in sorted(module.name for module in pkgutil.iter_modules(path)):
        module = importlib.import_module(f"{package}.{file}")
        (unit,) = (each for each in kind.__subclasses__() if each.__module__ == module.__name__)
        name = file.replace("_", "-")
        units[name] = unit(name)
    return units
