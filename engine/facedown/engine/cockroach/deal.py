"""Who starts with which cards."""

from collections import Counter

from facedown.engine.choices import Seat
from facedown.engine.cockroach.cards import DECKS, LEXICON, in_order
from facedown.engine.cockroach.options import CockroachOptions, CockroachSetup
from facedown.engine.errors import BadSetup
from facedown.engine.generator import Dice

Cards = dict[Seat, list[str]]


def deal(
    seats: tuple[Seat, ...], options: CockroachOptions, setup: CockroachSetup, dice: Dice
) -> tuple[Cards, Cards]:
    """Hands and face-up cards. Listed hands are exact; the other seats share the rest, one card at a time."""
    hands = _listed(seats, setup.hands, "hands")
    face_up: Cards = {seat: [] for seat in seats} | _listed(seats, setup.face_up, "face_up")
    deck = Counter(DECKS[options.deck])
    listed = Counter(card for cards in (*hands.values(), *face_up.values()) for card in cards)
    for card, count in listed.items():
        if count > deck[card]:
            raise BadSetup(
                f"The set-up lists {count} of {card}, but the {options.deck} deck has {deck[card]}."
            )
    for seat, cards in face_up.items():
        if max(Counter(cards).values(), default=0) >= options.losing_count:
            raise BadSetup(f"{seat} has already lost: it has {options.losing_count} of a rank face up.")
    rest = dice.shuffled((deck - listed).elements())
    others = seats[len(hands) :]
    hands |= {seat: in_order(rest[place :: len(others)]) for place, seat in enumerate(others)}
    return hands, face_up


def _listed(seats: tuple[Seat, ...], lines: list[str], key: str) -> Cards:
    if len(lines) > len(seats):
        raise BadSetup(f"'{key}' lists {len(lines)} seats, but the table has {len(seats)}.")
    return {seat: in_order(LEXICON.cards(line)) for seat, line in zip(seats, lines, strict=False)}
