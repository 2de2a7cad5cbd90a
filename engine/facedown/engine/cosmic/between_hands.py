"""What lasts from one hand to the next, as plain data. With the generator and the moves, it fixes a hand."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from facedown.engine.choices import Seat
from facedown.engine.cosmic import carrying, pots, settlement
from facedown.engine.cosmic.cards import DECK, Cards
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.ledger import Ledger, Payment
from facedown.engine.cosmic.options import CosmicOptions
from facedown.engine.cosmic.player import Alien, HeldUnit, Player
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.generator import Generator
from facedown.renamed import renamed_attribute, renamed_parameters


class SeatStart(NamedTuple):
    """One seat between hands."""

    chips: int
    power: str
    incarnation: str
    giver: Seat
    cards: Cards


@dataclass(frozen=True)
class HandStart:
    number: int  # of the hand to come
    dealer: Seat
    seats: dict[Seat, SeatStart]
    dead_money: int
    top: Cards = ()  # a scenario's cards on top of the deck
    ledger: Ledger | None = None  # of the hand before
    dealt_in: tuple[Seat, ...] = ()  # the seats that play it without chips

    places = renamed_attribute("seats")

    def plays(self, seat: Seat) -> bool:
        return self.seats[seat].chips > 0 or seat in self.dealt_in


HandStart.__init__ = renamed_parameters(places="seats")(HandStart.__init__)  # type: ignore[method-assign]


@renamed_parameters(table="start")
def open_hand(start: HandStart, options: CosmicOptions, generator: Generator) -> Hand:
    """Seat the players and shuffle. Nothing is paid or dealt yet."""
    seats = {}
    for seat, each in start.seats.items():
        alien = Alien(POWERS.get(each.power), POWERS.get(each.incarnation), giver=each.giver)
        plays = start.plays(seat)
        seats[seat] = Player(seat, each.chips, alien, each.cards if plays else (), out=not plays)
    players = [seats[seat] for seat in _from_left_of(start.dealer, list(seats)) if not seats[seat].out]
    placed = Counter(start.top + tuple([card for player in players for card in player.cards]))
    rest = [card for card in DECK for _ in range(options.deck.get(card, 0) - placed[card])]
    deck = [*start.top, *generator.dice(f"hand {start.number} deal").shuffled(rest)]
    pool: list[HeldUnit] = [POWERS[name] for name in sorted(options.powers)]
    return Hand(options, generator, start.number, start.dealer, seats, players, pool, deck, start.dead_money)


def close_hand(hand: Hand, ledger: Ledger) -> HandStart | None:
    """The start of the next hand, or None if the game is over."""
    hands_remain = hand.number < hand.options.hands
    owed = ledger.unpaid_winners if hand.options.stellar_gas_deals_in else []

    def staying() -> list[Seat]:
        return [player.seat for player in hand.players if player.chips or player.seat in owed]

    if hands_remain and owed and len(staying()) == 1:
        settlement.pay(hand, ledger, Payment("last-seat", owed[0], pots.take_all(hand)))
    if not hands_remain or len(staying()) < 2:
        settlement.share_leftovers(hand, ledger)
    if not hands_remain or len(staying()) < 2:  # the leftovers may have given a second seat chips
        return None
    carried = carrying.settle_claims(hand)
    for player in hand.players:
        for power in player.alien.powers:
            power.after_hand(hand, player, ledger)
    seats = {seat: _seat_start(player, carried.get(player, ())) for seat, player in hand.seats.items()}
    if hand.options.redeal_powers:
        seats = _with_fresh_powers(seats, staying(), hand)
    dealt_in = tuple([seat for seat in staying() if not seats[seat].chips])
    return HandStart(hand.number + 1, staying()[0], seats, hand.dead_money, ledger=ledger, dealt_in=dealt_in)


def _with_fresh_powers(
    seats: dict[Seat, SeatStart], staying: list[Seat], hand: Hand
) -> dict[Seat, SeatStart]:
    """The nth seat gets the nth power of the shuffle, unless it is out."""
    dice = hand.generator.dice(f"hand {hand.number + 1} powers")
    powers = dict(zip(seats, dice.shuffled(sorted(hand.options.powers)), strict=False))
    return {
        seat: each._replace(power=powers.get(seat, "") if seat in staying else "", incarnation="", giver="")
        for seat, each in seats.items()
    }


def _seat_start(player: Player, cards: Cards) -> SeatStart:
    alien = player.alien
    return SeatStart(player.chips, name_of(alien.power), name_of(alien.incarnation), alien.giver, cards)


def name_of(power: HeldUnit | None) -> str:
    return power.name if power else ""


def _from_left_of(dealer: Seat, seats: list[Seat]) -> list[Seat]:
    left = seats.index(dealer) + 1
    return seats[left:] + seats[:left]
