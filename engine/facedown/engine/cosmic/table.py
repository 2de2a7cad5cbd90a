"""What lasts from one hand to the next. It is plain data, and a hand is a function of it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from facedown.engine.choices import Seat
from facedown.engine.cosmic import carrying, settlement
from facedown.engine.cosmic.cards import DECK, Cards
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.ledger import Ledger
from facedown.engine.cosmic.options import CosmicOptions
from facedown.engine.cosmic.player import Alien, Player
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.cosmic.units import Power
from facedown.engine.generator import Generator


class Place(NamedTuple):
    """One seat between hands."""

    chips: int
    power: str
    incarnation: str
    giver: Seat
    cards: Cards


@dataclass(frozen=True)
class Table:
    number: int  # of the hand to come
    dealer: Seat
    places: dict[Seat, Place]
    dead_money: int
    top: Cards = ()  # a scenario's cards on top of the deck
    ledger: Ledger | None = None  # of the hand before


def open_hand(table: Table, options: CosmicOptions, generator: Generator) -> Hand:
    """Seat the players and shuffle. Nothing is paid or dealt yet."""
    seats = {}
    for seat, place in table.places.items():
        alien = Alien(POWERS.get(place.power), POWERS.get(place.incarnation), giver=place.giver)
        seats[seat] = Player(
            seat, place.chips, alien, place.cards if place.chips else (), out=not place.chips
        )
    players = [seats[seat] for seat in _from_left_of(table.dealer, list(seats)) if not seats[seat].out]
    placed = Counter(table.top + tuple([card for player in players for card in player.cards]))
    rest = [card for card in DECK for _ in range(options.deck.get(card, 0) - placed[card])]
    deck = [*table.top, *generator.dice(f"hand {table.number} deal").shuffled(rest)]
    pool = [POWERS[name] for name in sorted(options.powers)]
    return Hand(options, generator, table.number, table.dealer, seats, players, pool, deck, table.dead_money)


def close_hand(hand: Hand, ledger: Ledger) -> Table | None:
    """The table for the next hand, or None if the game is over."""

    def goes_on() -> bool:
        return hand.number < hand.options.hands and sum(player.chips > 0 for player in hand.players) > 1

    if not goes_on():
        settlement.share_leftovers(hand, ledger)
    if not goes_on():
        return None
    carried = carrying.settle_claims(hand)
    for player in hand.players:
        for power in player.alien.powers:
            power.after_hand(hand, player, ledger)
    places = {seat: _place(player, carried.get(player, ())) for seat, player in hand.seats.items()}
    dealer = next(player.seat for player in hand.players if player.chips)
    return Table(hand.number + 1, dealer, places, hand.dead_money, ledger=ledger)


def _place(player: Player, cards: Cards) -> Place:
    alien = player.alien
    return Place(player.chips, name_of(alien.power), name_of(alien.incarnation), alien.giver, cards)


def name_of(power: Power | None) -> str:
    return power.name if power else ""


def _from_left_of(dealer: Seat, seats: list[Seat]) -> list[Seat]:
    left = seats.index(dealer) + 1
    return seats[left:] + seats[:left]
