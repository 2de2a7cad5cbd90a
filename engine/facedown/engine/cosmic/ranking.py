"""Which five is better, and the best five in a hand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias, TypeVar

from facedown.engine.cosmic.cards import COMPROMISE, VALUE, Card, Cards, in_order

T = TypeVar("T")
Strength: TypeAlias = tuple[int, ...]

RANKS = (
    "high-card",
    "pair",
    "two-pair",
    "three-of-a-kind",
    "straight",
    "full-house",
    "four-of-a-kind",
    "five-of-a-kind",
)

# The rank that each set of groups makes, kickers aside.
GROUPS = {
    (): "high-card",
    (2,): "pair",
    (2, 2): "two-pair",
    (3,): "three-of-a-kind",
    (3, 2): "full-house",
    (4,): "four-of-a-kind",
    (5,): "five-of-a-kind",
}


def rank(five: Cards) -> str:
    """One of RANKS, or "compromise" for a five that has no rank."""
    return "compromise" if COMPROMISE in five else RANKS[_high(five)[0]]


def strength(five: Cards, low_ball: bool) -> Strength:
    """Greater is better. The five holds no Compromise, and may be short."""
    high = _high(five)
    return (len(five), *[-part for part in high]) if low_ball else high


def best(fives: Mapping[T, Cards], low_ball: bool) -> list[T]:
    """Who holds the best five without a Compromise: one, several that tie, or nobody."""
    ranked = {who: strength(five, low_ball) for who, five in fives.items() if COMPROMISE not in five}
    top = max(ranked.values(), default=None)
    return [who for who in ranked if ranked[who] == top]


@lru_cache(maxsize=4096)
def default_five(cards: Cards, low_ball: bool) -> Cards:
    """The best five among those with the fewest Compromises. `cards` are in order."""
    ranked = [card for card in cards if card != COMPROMISE]
    if len(ranked) <= 5:
        return in_order([*ranked, *[COMPROMISE] * (min(5, len(cards)) - len(ranked))])
    piles: dict[int, list[Card]] = {}
    for card in sorted(ranked, key=lambda card: VALUE[card] if low_ball else -VALUE[card]):
        piles.setdefault(VALUE[card], []).append(card)
    return in_order(max(_candidates(piles), key=lambda five: strength(five, low_ball)))


def _candidates(piles: Mapping[int, list[Card]]) -> Iterator[Cards]:
    """A few fives, the best among them. `piles` has the cards of each value, the most wanted first."""
    for groups in GROUPS:
        left, five = list(piles.values()), []
        for size in (*groups, *[1] * (5 - sum(groups))):
            if pile := next((pile for pile in left if len(pile) >= size), None):
                left.remove(pile)
                five += pile[:size]
        if len(five) == 5:
            yield tuple(five)
    for value in piles:
        if all(value + step in piles for step in range(1, 5)):
            yield tuple(piles[value + step][0] for step in range(5))
            # Playing low, the sixth value may be needed to break this straight.
            yield from combinations([pile[0] for pile in piles.values()][:6], 5)


@lru_cache(maxsize=16384)
def _high(five: Cards) -> Strength:
    """The rank's place, then the values: larger groups first, kickers last."""
    copies = Counter([VALUE[card] for card in five])
    values = sorted(copies, key=lambda value: (copies[value], value), reverse=True)
    if len(values) == 5 and values[0] - values[4] == 4:
        return (RANKS.index("straight"), *values)
    groups = tuple([copies[value] for value in values if copies[value] > 1])
    return (RANKS.index(GROUPS[groups]), *values)
