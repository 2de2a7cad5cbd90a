"""One seat during one hand."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from facedown.engine.choices import Seat
from facedown.engine.cosmic.cards import Cards, in_order, without
from facedown.engine.cosmic.stake import Stake

if TYPE_CHECKING:
    from facedown.engine.cosmic.hooks import Hooks
    from facedown.engine.cosmic.units import Play, Power


@dataclass(slots=True)
class Alien:
    """A seat's power, and all that moves with it in a swap."""

    power: Power | None = None
    incarnation: Power | None = None
    copy: Power | None = None
    giver: Seat = ""  # the seat that it last came from
    zapped: bool = False

    @property
    def powers(self) -> list[Power]:
        """Those that are on."""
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
    sealed: Cards = ()
    five: Cards | None = None
    spent: Cards = ()  # Edicts that it has played out of its final five
    revisions: int = 0
    exposed: Cards = ()
    sights: list[Sight] = field(default_factory=list)

    uses: list[Play] = field(default_factory=list)  # of its powers
    marks: list[Hooks] = field(default_factory=list)  # effects that lie on it

    # What it claims for the next hand: of its hidden cards, of its own five, and of the other fives.
    keeps_hidden: Cards = ()
    keeps_shown: Cards = ()
    claims: Cards = ()

    def __str__(self) -> str:
        return self.seat

    @property
    def rules(self) -> list[Hooks]:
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
