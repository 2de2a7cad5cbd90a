"""One seat during one hand, and its plays of powers and Edicts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from facedown.engine.choices import Pick, Seat
from facedown.engine.cosmic.cards import Cards, among, in_order, without
from facedown.engine.cosmic.hooks import Hooks
from facedown.engine.cosmic.stake import Stake
from facedown.engine.cosmic.unit_base import UnitBase
from facedown.engine.notation import write
from facedown.engine.prompts import LegalMove

HeldUnit: TypeAlias = UnitBase[Any, "Player"]  # a `Power` or an `Edict`, as the state sees it


@dataclass(slots=True)
class Alien:
    """A seat's power, and all that moves with it when Changeling swaps two seats' powers."""

    power: HeldUnit | None = None
    incarnation: HeldUnit | None = None  # the power that Reincarnator drew
    copy: HeldUnit | None = None  # the power that Insect copied
    giver: Seat = ""  # the seat that Changeling last came from
    zapped: bool = False

    @property
    def powers(self) -> list[HeldUnit]:
        """The power, its incarnation and its copy, unless the seat is zapped."""
        if self.zapped or self.power is None:
            return []
        if self.incarnation or self.copy:
            return [power for power in (self.power, self.incarnation, self.copy) if power]
        return [self.power]


class Sight(NamedTuple):
    """Cards that a rule showed to one seat. `seat` held them; it is empty for the discard pile."""

    rule: str
    seat: Seat
    cards: Cards


@dataclass(slots=True, eq=False)
class Player:
    seat: Seat
    chips: int
    alien: Alien
    cards: Cards  # always in order
    out: bool = False
    folded: bool = False

    stake: Stake = field(default_factory=Stake)
    all_in: bool = False
    bet: int = 0  # its total in this round
    due: bool = False  # it has a turn coming in this round, even with nothing to call
    reopens_at: int = 0  # the bet that it must face before it may raise again

    drew: int | None = None  # how many cards it got in the draw, once it has drawn
    sealed: Cards = ()  # the five that it has picked in secret, until all have picked
    five: Cards | None = None
    spent: Cards = ()  # cards that it has played or given out of its final five
    revisions: int = 0  # how many more times it may change its five
    exposed: Cards = ()  # what Aura or Victory Boon last showed of its cards
    sights: list[Sight] = field(default_factory=list)

    uses: list[Play] = field(default_factory=list)  # of its powers
    marks: list[Hooks[Any, Player]] = field(default_factory=list)  # effects that stay on it, even if zapped

    # The cards that it means to carry into the next hand: hidden ones, its own shown ones, and others'.
    keeps_hidden: Cards = ()
    keeps_shown: Cards = ()
    claims: Cards = ()
    revealed: Cards = ()  # with `keep_any_revealed`: all that the table has seen it hold in this hand
    unanswered: int = 0  # the top of its bet, if all others then folded
    slipped: Cards = ()  # the spent cards that it gave face down, which the table takes to be still there

    def __str__(self) -> str:
        return self.seat

    @property
    def rules(self) -> list[Hooks[Any, Player]]:
        """The powers and effects that work for or on this seat now."""
        return [] if self.folded else [*self.alien.powers, *self.marks]

    @property
    def can_bet(self) -> bool:
        return not (self.folded or self.all_in)

    @property
    def shown(self) -> Cards:
        """The cards of its five that it still holds."""
        return without(self.five or (), self.spent)

    @property
    def hidden(self) -> Cards:
        """Its cards outside its five."""
        return without(self.cards, self.shown)

    def gain(self, cards: Cards) -> None:
        self.cards = in_order(self.cards + cards)

    def lose(self, cards: Cards) -> None:
        self.cards = without(self.cards, cards)


@dataclass(slots=True, eq=False)
class Play:
    """One use of a power or an Edict."""

    unit: HeldUnit
    player: Player
    move: LegalMove
    targets: list[Player]
    step: int
    answers: Play | None  # the play to which it is a reaction
    cancelled: bool = False

    @property
    def target(self) -> Player:
        return self.targets[0]

    @property
    def held(self) -> Cards:
        """The cards named that the seat still holds: it may have played one of them in reaction."""
        return among(self.move.many("cards"), self.player.cards)

    @property
    def text(self) -> str:
        """The move in the notation, with `?` for each card that is not public."""
        values = dict(self.move.values)
        for slot in self.move.choice.slots:
            if isinstance(slot, Pick) and slot.of == "card" and not self.unit.aloud:
                values[slot.name] = ("?",) * len(self.move.many(slot.name))
        return write(self.move.choice, values)
