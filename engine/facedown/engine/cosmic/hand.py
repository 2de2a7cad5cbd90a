"""The state of one hand, and the happenings that it reports."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from facedown.engine.choices import Seat
from facedown.engine.cosmic.cards import Card, Cards, in_order, spelled, union
from facedown.engine.cosmic.hooks import Hooks
from facedown.engine.cosmic.ledger import Ledger
from facedown.engine.cosmic.options import CosmicOptions
from facedown.engine.cosmic.phases import STEP
from facedown.engine.cosmic.player import HeldUnit, Play, Player, Sight
from facedown.engine.generator import Dice, Generator
from facedown.engine.happenings import Happening


class Discard(NamedTuple):
    card: Card
    by: Player | None  # None for an Edict that was played


@dataclass(eq=False)
class Hand:
    """One hand in play. Every list of players runs clockwise from the dealer's left."""

    options: CosmicOptions
    generator: Generator
    number: int
    dealer: Seat
    seats: dict[Seat, Player]  # p1 first, the seats that are out too
    players: list[Player]  # those dealt in
    pool: list[HeldUnit]  # the table's powers, dealt or not
    deck: list[Card]  # the top card first
    dead_money: int

    phase: str = "opening"
    discards: list[Discard] = field(default_factory=list)
    full_raise: int = 0  # the least that a raise must add, while there is a bet
    plays: list[Play] = field(default_factory=list)
    pending: list[Play] = field(default_factory=list)  # declared, and not yet over
    low_ball_called: bool = False
    sanity: bool = False  # Sanity was played, so no more Edicts can be
    decree: Play | None = None  # the last Emotion Control or Stellar Gas played
    ledger: Ledger | None = None  # once the pot has been paid out
    story: list[Happening] = field(default_factory=list)  # what has happened since the last move

    def __post_init__(self) -> None:
        self.live = list(self.players)  # those that have not folded
        self.to_draw = list(self.players)  # those whose turn in the draw is to come, in that order
        self.dealt: tuple[list[Cards], Cards] = ([], ())  # each seat's cards and the deck, after the deal

    @property
    def step(self) -> int:
        return STEP[self.phase]

    @property
    def contested(self) -> bool:
        return len(self.live) > 1

    @property
    def pot(self) -> int:
        return self.dead_money + sum([player.stake.chips for player in self.players])

    @property
    def current_bet(self) -> int:
        return max([player.bet for player in self.live])

    @property
    def low_ball(self) -> bool:
        return self.low_ball_called or any(rule.plays_low() for rule, _ in self.in_force())

    @cached_property
    def faces(self) -> Cards:
        """Each face in the table's deck list."""
        return in_order(card for card, copies in self.options.deck.items() if copies)

    @cached_property
    def chance(self) -> Dice:
        """For everything after the deal that is left to luck."""
        return self.generator.dice(f"hand {self.number} chance")

    def others(self, player: Player) -> list[Player]:
        return [other for other in self.live if other is not player]

    def in_force(self) -> list[tuple[Hooks["Hand", Player], Player]]:
        """Every rule that works now, with its seat: the decree first, then clockwise."""
        rules = [(rule, player) for player in self.live for rule in player.rules]
        return [(self.decree.unit, self.decree.player), *rules] if self.decree else rules

    def spend(self, player: Player, chips: int) -> None:
        """Take chips off the seat's stack. The caller puts them somewhere."""
        player.chips -= chips
        if not player.chips and not player.all_in:
            player.all_in = True
            self.tell("all-in", f"{player} is all-in.", player)

    def note_revealed(self, player: Player, cards: Cards) -> None:
        """The table has seen these cards together in the seat's hand."""
        if self.options.keep_any_revealed:
            player.revealed = union(player.revealed, cards)

    def tell(
        self,
        kind: str,
        text: str,
        player: Player | None = None,
        target: Player | None = None,
        *,
        cards: Cards = (),
        amount: int = 0,
        word: str = "",
    ) -> None:
        """Report a happening to everyone."""
        seat, other = player.seat if player else "", target.seat if target else ""
        self.story.append(Happening(kind, text, seat, other, cards, amount, word))

    def whisper(self, kind: str, text: str, player: Player, cards: Cards) -> None:
        """Report a happening to this seat alone."""
        self.story.append(Happening(kind, text, player.seat, cards=cards).only_for(player.seat))

    def let_see(self, player: Player, sight: Sight) -> None:
        player.sights.append(sight)
        text = f"{player} sees that {sight.seat or 'the discard pile'} has {spelled(sight.cards)}."
        saw = Happening("saw", text, player.seat, sight.seat, sight.cards, word=sight.rule)
        self.story.append(saw.only_for(player.seat))


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
