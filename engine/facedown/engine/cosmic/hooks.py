"""Every point at which a power or a lasting effect can bend the rules. The defaults bend nothing."""

from collections.abc import Generator, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar

from facedown.engine.cosmic.cards import Card, Cards
from facedown.engine.cosmic.ledger import Ledger

# These stand for `Hand` and `Player`, whose modules import this one and so cannot be imported here.
HandT = TypeVar("HandT")
PlayerT = TypeVar("PlayerT")


class Hooks(Generic[HandT, PlayerT]):
    """The base of powers, Edicts and marks. A mark is an effect that stays on a seat for the hand.

    Hooks are called for a seat that has not folded: those of its marks, and of its power unless it is
    zapped. `player` is always that seat.
    """

    name: str

    def starting_chips(self, chips: int) -> int:
        """The seat's stack when the game begins."""
        return chips

    def deal_size(self, cards: int) -> int:
        """How many cards the seat is dealt up to."""
        return cards

    def chip_worth(self, hand: HandT, credit: int) -> int:
        """The credit that one of the seat's chips buys."""
        return credit

    def forbids(self, hand: HandT, player: PlayerT, verb: str) -> str | None:
        """Why the seat may not make this betting move."""
        return None

    def before_draw(self, hand: HandT, player: PlayerT) -> None:
        """The seat is about to be asked for its draw."""

    def draw_rate(self, cards: int) -> int:
        """How many cards the seat gets for each discard in the draw."""
        return cards

    def salvage(self, hand: HandT, player: PlayerT) -> Sequence[tuple[Card, PlayerT | None]]:
        """The entries of `hand.discards` that the seat may take in its draw."""
        return []

    def parts_with(self, hand: HandT, player: PlayerT, cards: Cards) -> Cards:
        """Which of the cards that the seat discards in order to draw really leave its hand."""
        return cards

    def lets_through(self, hand: HandT, player: PlayerT, owner: PlayerT, cards: Cards, played: bool) -> Cards:
        """Which of the cards that `owner` has discarded or played go on to the discard pile."""
        return cards

    def plays_low(self) -> bool:
        """Whether the hand is low-ball."""
        return False

    def truce(self, player: PlayerT) -> Fraction | None:
        """The part of every pot that is split equally, if the fives are not to be compared."""
        return None

    def wins_outright(self, hand: HandT, player: PlayerT) -> bool:
        """Whether the seat wins every pot that it can, whatever the fives."""
        return False

    def withholds(self) -> bool:
        """Whether what the winners would get stays in the pot for the next hand."""
        return False

    def after_payout(self, hand: HandT, player: PlayerT, ledger: Ledger) -> None:
        """The pots have just been paid."""

    def after_settlement(
        self, hand: HandT, player: PlayerT, ledger: Ledger
    ) -> Generator[Any, Any, None] | None:
        """Every `after_payout` has run. To ask a seat for a move, write it as a `Flow`."""
        return None

    def before_carrying(self, hand: HandT, player: PlayerT) -> None:
        """`closing` has ended, and claims to cards are about to be settled."""

    def after_hand(self, hand: HandT, player: PlayerT, ledger: Ledger) -> None:
        """The hand is over. Unlike other hooks, it is also called for the power of a seat that folded."""
