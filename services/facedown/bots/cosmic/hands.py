"""What a hand is worth: which cards to keep, and how good its five is."""

from bisect import bisect
from collections import Counter

from facedown.bots.cosmic import features
from facedown.bots.cosmic.features import Holding
from facedown.engine.cosmic.cards import COMPROMISE, VALUE, Card, Cards, in_order, is_edict, without
from facedown.engine.cosmic.ranking import Strength, default_five, rank, strength

# Edicts that are worth a place in the hand even when they do nothing for its five.
ALWAYS_KEPT = ("cosmic-zap", "emotion-control", "mobius-tubes", "rebirth", "finder", "plague")

EDICT_BITS = {
    "mobius-tubes": features.MOBIUS_TUBES,
    "emotion-control": features.EMOTION_CONTROL,
    "rebirth": features.REBIRTH,
    "warp-break": features.WARP_BREAK,
    "stellar-gas": features.STELLAR_GAS,
    "cosmic-zap": features.COSMIC_ZAP,
    "sanity": features.SANITY,
    "finder": features.ROBBERY,
    "plague": features.ROBBERY,
}

# The percentage of eight-card hands from the standard deck that end below each five, after drawing by
# `discards`. A zero is any Edict.
HIGH = {
    15: "4 6 8 15 20", 20: "0 0 8 15 20", 25: "7 9 9 10 17", 30: "4 4 6 6 10", 35: "0 0 8 10 10",
    40: "10 10 12 12 20", 45: "0 0 0 10 11", 50: "0 0 0 5 19", 55: "10 10 10 11 16", 60: "0 0 0 8 8",
    64: "0 0 0 12 12", 69: "0 0 8 8 8", 74: "0 0 0 0 6", 78: "0 0 0 0 10", 84: "0 0 0 0 15",
    90: "6 6 6 6 14", 91: "0 0 0 0 0",
}  # fmt: skip
LOW = {
    10: "0 0 0 8 10", 15: "5 8 8 9 10", 20: "0 0 4 6 15", 24: "0 0 6 8 12", 29: "0 0 6 8 10",
    35: "0 0 1 5 8", 40: "0 8 9 12 18", 45: "0 4 7 10 15", 50: "0 4 10 11 12", 54: "0 6 8 10 12",
    60: "0 4 5 10 12", 65: "0 1 6 8 12", 70: "0 5 6 10 11", 74: "0 6 8 9 10", 78: "0 6 7 8 10",
    84: "0 4 6 8 10", 90: "0 1 7 8 9", 93: "0 5 6 7 8", 94: "0 4 6 7 8", 97: "0 4 5 6 8",
    99: "0 4 5 6 7",
}  # fmt: skip


def _ladder(fives: dict[int, str], low_ball: bool) -> tuple[list[Strength], list[float]]:
    """The landmarks in order, and the standing of a five below, between or above them."""
    cards = [tuple("plague" if card == "0" else card for card in five.split()) for five in fives.values()]
    middles = [(below + above) / 200 for below, above in zip([0, *fives], [*fives, 100], strict=True)]
    return [strength(five, low_ball) for five in cards], middles


_LADDERS = {False: _ladder(HIGH, False), True: _ladder(LOW, True)}


def standing(cards: Cards, low_ball: bool) -> float:
    """The share of drawn hands that the best five of these cards beats: 0 if it needs a Compromise."""
    five = default_five(cards, low_ball)
    if COMPROMISE in five:
        return 0
    landmarks, standings = _LADDERS[low_ball]
    return standings[bisect(landmarks, strength(five, low_ball))]


def holding(cards: Cards, low_ball: bool) -> Holding:
    edicts = sum({EDICT_BITS.get(card, 0) for card in cards})
    spare = len(discards(cards, low_ball))
    return Holding(min(5, cards.count(COMPROMISE)), standing(cards, low_ball), len(cards), spare, edicts)


def hunting_discards(cards: Cards) -> Cards:
    """Gives up the five, to draw as many Compromises as possible."""
    return tuple(card for card in cards if card != COMPROMISE and card not in ALWAYS_KEPT)


def discards(cards: Cards, low_ball: bool) -> Cards:
    """All but the `core`, the best Edicts, and Compromises, each of which can bring back half the stake."""
    return hunting_discards(without(cards, core(cards, low_ball)))


def core(cards: Cards, low_ball: bool) -> Cards:
    """The cards of the best five that are more than kickers."""
    five = tuple(card for card in default_five(cards, low_ball) if card != COMPROMISE)
    if low_ball:
        return tuple({VALUE[card]: card for card in five if VALUE[card] <= 12}.values())
    if rank(five) == "straight":
        return five
    copies = Counter(VALUE[card] for card in five)
    return tuple(card for card in five if copies[VALUE[card]] > 1)


def least_useful(cards: Cards, low_ball: bool) -> list[Card]:
    """All the cards, the one that would be missed least first."""
    thrown, needed = discards(cards, low_ball), core(cards, low_ball)
    between = without(cards, thrown + needed)
    return [*sorted(thrown, key=is_edict), *between, *needed]


def best_picks(kept: Cards, pile: Cards, most: int, low_ball: bool) -> Cards:
    """Up to `most` cards of a face-up pile that the hand would go on to keep."""
    together = in_order(kept + pile)
    wanted = Counter(reversed(least_useful(together, low_ball))) - Counter(discards(together, low_ball))
    return tuple(((wanted - Counter(kept)) & Counter(pile)).elements())[:most]
