"""What a hand is worth: which cards to keep, and how good a five it is likely to end with."""

from bisect import bisect
from collections import Counter
from functools import lru_cache
from random import Random
from typing import NamedTuple

from facedown.engine.cosmic.cards import COMPROMISE, VALUE, Card, Cards, in_order, is_edict, without
from facedown.engine.cosmic.ranking import Strength, default_five, rank, strength

DRAWS = 12  # tried for each hand

# Edicts that are worth a place in the hand even when they do nothing for its five.
TREASURED = ("cosmic-zap", "emotion-control", "mobius-tubes", "rebirth")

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


class Ending(NamedTuple):
    """One way that a hand may reach the showdown."""

    strength: Strength
    standing: float  # the share of ordinary hands that it beats
    compromises: int


def ending(cards: Cards, low_ball: bool) -> Ending:
    five, compromises = default_five(cards, low_ball), min(5, cards.count(COMPROMISE))
    if COMPROMISE in five:
        return Ending((), 0, compromises)
    landmarks, standings = _LADDERS[low_ball]
    made = strength(five, low_ball)
    return Ending(made, standings[bisect(landmarks, made)], compromises)


@lru_cache(maxsize=1024)
def endings(cards: Cards, low_ball: bool, deck: Cards, rate: int) -> tuple[Ending, ...]:
    """How the hand may end if it draws `rate` cards for each discard, or stands if that is 0."""
    thrown = discards(cards, low_ball) if rate else ()
    if not thrown:
        return (ending(cards, low_ball),)
    kept, unseen = without(cards, thrown), without(deck, cards)
    random = Random(" ".join(cards))  # a hand always gets the same estimate
    count = min(len(unseen), len(thrown) * rate)
    return tuple(ending(in_order([*kept, *random.sample(unseen, count)]), low_ball) for _ in range(DRAWS))


def discards(cards: Cards, low_ball: bool) -> Cards:
    """Compromises stay, since each one shown brings back half the stake."""
    spare = without(cards, core(cards, low_ball))
    return tuple(card for card in spare if card != COMPROMISE and card not in TREASURED)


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
