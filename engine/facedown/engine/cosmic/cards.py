"""The deck. A card is its face: an Attack's number, "C" for a Compromise, or an Edict's name."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = str
Cards: TypeAlias = tuple[Card, ...]

COMPROMISE = "C"

ATTACK_COPIES = {
    "1": 1, "4": 2, "5": 2, "6": 8, "7": 4, "8": 8, "9": 2, "10": 6, "11": 2, "12": 5,
    "13": 1, "14": 2, "15": 4, "16": 1, "17": 1, "18": 1, "19": 1, "20": 2, "30": 1, "40": 1,
}  # fmt: skip

EDICT_COPIES = {
    "cosmic-zap": 3, "emotion-control": 1, "finder": 1, "flare-zap": 1, "force-field": 2,
    "keeper": 1, "mobius-tubes": 2, "plague": 2, "rebirth": 1, "sanity": 1,
    "space-junk": 2, "stellar-gas": 1, "unzap": 2, "victory-boon": 1, "warp-break": 1,
}  # fmt: skip

# Copies of each face, in the order in which cards are listed, and which a deck has before its shuffle.
DECK = ATTACK_COPIES | {COMPROMISE: 17} | EDICT_COPIES

VALUE = {card: int(card) for card in ATTACK_COPIES} | dict.fromkeys(EDICT_COPIES, 0)

DEAL = 8  # cards to a seat

is_attack = ATTACK_COPIES.__contains__
is_compromise = COMPROMISE.__eq__
is_edict = EDICT_COPIES.__contains__

_place = {card: place for place, card in enumerate(DECK)}.__getitem__


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_place))


def faces(cards: Iterable[Card]) -> Cards:
    return tuple(dict.fromkeys(cards))


def without(cards: Iterable[Card], these: Iterable[Card]) -> Cards:
    """`cards` less one copy for each of `these`, which must all be there."""
    left = list(cards)
    for card in these:
        left.remove(card)
    return tuple(left)


def among(wanted: Iterable[Card], cards: Iterable[Card]) -> Cards:
    """As many of `wanted` as `cards` can supply."""
    return in_order((Counter(wanted) & Counter(cards)).elements())


def union(some: Iterable[Card], others: Iterable[Card]) -> Cards:
    """Each face as often as the one that has more of it."""
    return in_order((Counter(some) | Counter(others)).elements())


def beyond(cards: Iterable[Card], these: Iterable[Card]) -> Cards:
    """`cards` less one copy for each of `these` that is there."""
    return in_order((Counter(cards) - Counter(these)).elements())


def spelled(cards: Iterable[Card]) -> str:
    return " ".join(cards) or "nothing"
