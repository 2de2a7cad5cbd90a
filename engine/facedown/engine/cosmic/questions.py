"""The yes-or-no questions that Seeker can ask about a seat's cards, and their answers."""

import operator
from collections.abc import Callable
from typing import TypeAlias

from facedown.engine.choices import Move, Pick, Range, Slot
from facedown.engine.cosmic.cards import VALUE, Card, Cards, is_attack, is_edict
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.ranking import RANKS, best, default_five, rank

Answer: TypeAlias = tuple[str, bool]  # the question in words, to follow "Does p2", and whether it is true

KINDS = {"attack": is_attack, "edict": is_edict}
BOUNDS = {"at-least": operator.ge, "at-most": operator.le, "exactly": operator.eq}
SIDES = {"above": operator.gt, "below": operator.lt}
# Each comparison of fives: its words, and whose five must be the best.
COMPARISONS = {
    "beats": ("beat", ["theirs"]),
    "ties": ("tie with", ["theirs", "ours"]),
    "trails": ("lose to", ["ours"]),
}
WORDS = ("holds", "makes", "between", "me", *KINDS, *RANKS, *BOUNDS, *SIDES, *COMPARISONS)

HOLDS, ABOVE, MAKES, BETWEEN = (
    Pick("question", "word", (word,)) for word in ("holds", "above", "makes", "between")
)
KIND, RANK = Pick("kind", "word", tuple(KINDS)), Pick("rank", "word", RANKS)
COUNT, NUMBER = Range("count", 1, 99), Range("number", 0, max(VALUE.values()))
SIDE = Pick("side", "word", tuple(SIDES))
LOW, HIGH = Range("low", 0, NUMBER.most), Range("high", 0, NUMBER.most, prefix="and")
HOLDS_SO_MANY = HOLDS, Pick("bound", "word", tuple(BOUNDS)), Range("copies", 0, 99)


def forms(hand: Hand) -> list[tuple[Slot, ...]]:
    """The slots of each way to ask."""
    card = Pick("card", "card", hand.faces)
    simple: list[tuple[Slot, ...]] = [
        (HOLDS, card),
        (HOLDS, card, COUNT),
        (HOLDS, KIND),
        (HOLDS, KIND, COUNT),
    ]
    if not hand.options.seeker_asks_more:
        return [*simple, (ABOVE, NUMBER), (MAKES, RANK)]
    return [
        *simple,
        (SIDE, NUMBER),
        (BETWEEN, LOW, HIGH),
        (MAKES, RANK),
        (Pick("comparison", "word", tuple(COMPARISONS)), Pick("rival", "word", ("me",))),
        (*HOLDS_SO_MANY, card),
        (*HOLDS_SO_MANY, KIND),
        (*HOLDS_SO_MANY, SIDE, NUMBER),
        (*HOLDS_SO_MANY, Pick("range", "word", ("between",)), LOW, HIGH),
    ]


def answer(move: Move, theirs: Cards, ours: Cards, low_ball: bool) -> Answer:
    if "comparison" in move.values:
        return _compare(move.one("comparison"), theirs, ours, low_ball)
    if "rank" in move.values:
        least = move.one("rank")
        made = rank(default_five(theirs, low_ball=False))
        return f"have {least.replace('-', ' ')} or better", made in RANKS[RANKS.index(least) :]
    return _count(move, theirs)


def _compare(comparison: str, theirs: Cards, ours: Cards, low_ball: bool) -> Answer:
    """Two fives that both hold a Compromise tie."""
    words, wanted = COMPARISONS[comparison]
    fives = {"theirs": default_five(theirs, low_ball), "ours": default_five(ours, low_ball)}
    return f"{words} Seeker's best five", (best(fives, low_ball) or list(fives)) == wanted


def _count(move: Move, cards: Cards) -> Answer:
    noun, which, fits = _cards_meant(move)
    held = sum(map(fits, cards))
    if "bound" in move.values:
        bound, count = move.one("bound"), move.amount("copies")
    elif which:
        return f"hold an {noun}{which}", held > 0
    else:
        bound, count = "at-least", move.amount("count") if "count" in move.values else 1
    return f"hold {bound.replace('-', ' ')} {counted(count, noun)}{which}", BOUNDS[bound](held, count)


def _cards_meant(move: Move) -> tuple[str, str, Callable[[Card], bool]]:
    """A noun for the cards that are counted, the words that follow it, and a test of one card."""
    if "number" in move.values:
        (side,), number = move.many("side") or move.many("question"), move.amount("number")
        return (
            "Attack",
            f" {side} {number}",
            lambda card: is_attack(card) and SIDES[side](VALUE[card], number),
        )
    if "low" in move.values:
        low, high = sorted([move.amount("low"), move.amount("high")])
        return "Attack", f" from {low} to {high}", lambda card: is_attack(card) and low <= VALUE[card] <= high
    (what,) = move.many("kind") or move.many("card")
    return f"{what!r} card", "", KINDS.get(what, what.__eq__)
