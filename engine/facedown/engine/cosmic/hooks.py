"""Every point at which a power or a lasting effect can bend the rules. The defaults bend nothing."""

from fractions import Fraction

from facedown.engine.cosmic.asks import Flow
from facedown.engine.cosmic.cards import Cards
from facedown.engine.cosmic.hand import Discard, Hand
from facedown.engine.cosmic.ledger import Ledger
from facedown.engine.cosmic.player import Player


class Hooks:
    """A power's hooks are called while it is on; a mark's, while it lies on a seat in the hand.

    `player` is always the seat that has the power or the mark.
    """

    name: str

    def starting_chips(self, chips: int) -> int:
        """The seat's stack when the game begins."""
        return chips

    def deal_size(self, cards: int) -> int:
        """How many cards the seat is dealt up to."""
        return cards

    def chip_worth(self, hand: Hand, credit: int) -> int:
        """The credit that one of the seat's chips buys."""
        return credit

    def forbids(self, hand: Hand, player: Player, verb: str) -> str | None:
        """Why the seat may not make this betting move."""
        return None

    def before_draw(self, hand: Hand, player: Player) -> None:
        """The seat is about to be asked for its draw."""

    def draw_rate(self, cards: int) -> int:
        """How many cards the seat gets for each discard in the draw."""
        return cards

    def salvage(self, hand: Hand, player: Player) -> list[Discard]:
        """The discards that the seat may take in its draw."""
        return []

    def parts_with(self, hand: Hand, player: Player, cards: Cards) -> Cards:
        """Which of the cards that the seat discards in order to draw really leave its hand."""
        return cards

    def lets_through(self, hand: Hand, player: Player, owner: Player, cards: Cards, played: bool) -> Cards:
        """Which of the cards that `owner` has discarded or played go on to the discard pile."""
        return cards

    def plays_low(self) -> bool:
        """Whether the hand is low-ball."""
        return False

    def truce(self, player: Player) -> Fraction | None:
        """The part of every pot that is split equally, if the fives are not to be compared."""
        return None

    def wins_outright(self, hand: Hand, player: Player) -> bool:
        """Whether the seat wins every pot that it can, whatever the fives."""
        return False

    def withholds(self) -> bool:
        """Whether the winners' chips stay for the next hand."""
        return False

    def after_payout(self, hand: Hand, player: Player, ledger: Ledger) -> None:
        """The pots have just been paid."""

    def after_settlement(self, hand: Hand, player: Player, ledger: Ledger) -> Flow[None] | None:
        """The last word on a showdown. It may ask."""
        return None

    def before_carrying(self, hand: Hand, player: Player) -> None:
        """`closing` has ended, and claims to cards are about to be settled."""

    def after_hand(self, hand: Hand, player: Player, ledger: Ledger) -> None:
        """The hand is over. This alone is called for the power of a seat that folded, too."""
