"""A family of simple policies for Cockroach Poker, with and without memory."""

from collections.abc import MutableSequence, Sequence
from math import sqrt
from typing import Any

from facedown.bots.cockroach.features import Knowledge, targets
from facedown.bots.cockroach.habits import leaning
from facedown.bots.cockroach.knowledge import is_surely_a_lie
from training.game import Style
from training.luck import Luck

ACCEPT, REJECT, PEEK = range(3)
SERIOUS = 0.25  # the harm from which a card is worth a change of habit: the last but one of its rank

TRAITS = {
    # The card and its target
    "spares_itself": (0.0, 8.0),  # keeps the ranks that it has face up
    "hurts_target": (-1.0, 4.0),
    "hunts_weakest": (-1.0, 3.0),
    "sends_plentiful": (-1.0, 1.0),  # ranks of which it holds many
    # The claim
    "honesty": (0.0, 1.0),
    "honesty_if_serious": (0.0, 1.0),
    "contrariness": (-2.0, 2.0),  # lies when it has lately been honest
    "cashes_reputation": (-3.0, 3.0),  # with a serious card, does the opposite of what it is known for
    "reads_trust": (-3.0, 3.0),  # lies to seats that tend to accept
    "lies_at_target": (-4.0, 4.0),  # names a rank that would hurt the target
    "lies_at_itself": (-4.0, 4.0),
    # The answer
    "peeking": (0.0, 1.0),
    "peeking_if_serious": (0.0, 1.0),
    "trust": (0.0, 1.0),
    "fear": (-1.0, 1.0),  # believes a claim only if its rank is the most dangerous to it
    "doubts_self_harm": (-1.0, 1.0),  # rejects a rank that would hurt the sender
    "believes_echo": (-1.0, 1.0),  # accepts a claim that repeats the one before
    "reads_honesty": (-3.0, 3.0),
    "reads_last_claims": (-1.0, 1.0),
    "counts_cards": (0.0, 1.0),
}

RANDOM: Style = {
    "honesty": 1 / 13,
    "honesty_if_serious": 1 / 13,
    "peeking": 1 / 3,
    "peeking_if_serious": 1 / 3,
    "trust": 0.5,
}
_CAREFUL: Style = {"spares_itself": 8, "hurts_target": 2, "trust": 0.5, "fear": 1, "counts_cards": 1}
TRICKS: dict[str, Style] = {
    # Believes only its most dangerous rank, sends what it has not face up, and lies if it was lately honest.
    "contrarian": {**_CAREFUL, "honesty": 0.5, "honesty_if_serious": 0.5, "contrariness": 2},
    # Each earns a reputation with harmless cards, and betrays it with serious ones.
    "false_saint": {**_CAREFUL, "honesty": 1, "honesty_if_serious": 0},
    "false_liar": {**_CAREFUL, "honesty": 0, "honesty_if_serious": 1},
}


def note_claim(lately_honest: MutableSequence[float], seat: int, was_true: bool) -> None:
    """A seat's number runs from -1 to 1, and each claim counts as much as all before it."""
    lately_honest[seat] = lately_honest[seat] / 2 + was_true - 0.5


def send(
    style: Any, known: Knowledge, lately_honest: Sequence[float], peeked: int, luck: Luck
) -> tuple[int, int, int]:
    """The target, the card and the claim."""
    mine, best, target, card = known.harm[known.me], -99.0, 0, 0
    for seat in targets(known):
        for rank in range(len(mine)):
            if rank == peeked if peeked >= 0 else known.hand[rank] > 0:
                appeal = (
                    style["hurts_target"] * sqrt(known.harm[seat][rank])
                    - style["spares_itself"] * sqrt(mine[rank])
                    + style["hunts_weakest"] * known.danger[seat]
                    + style["sends_plentiful"] * known.hand[rank] / 4
                    + 0.3 * luck.random()
                )
                if appeal > best:
                    best, target, card = appeal, seat, rank
    honesty = style["honesty"]
    if max(known.harm[target][card], mine[card]) > SERIOUS:
        honesty = (
            style["honesty_if_serious"] - style["cashes_reputation"] * leaning(known.honesty[known.me]) / 2
        )
    honesty -= style["contrariness"] * lately_honest[known.me]
    honesty -= style["reads_trust"] * leaning(known.trust[target]) / 2
    if luck.random() < honesty:
        return target, card, card
    best, claim = -99.0, card
    for rank in range(len(mine)):
        appeal = style["lies_at_target"] * sqrt(known.harm[target][rank]) + luck.random()
        appeal += style["lies_at_itself"] * sqrt(mine[rank])
        if rank != card and appeal > best:
            best, claim = appeal, rank
    return target, card, claim


def answer(style: Any, known: Knowledge, lately_honest: Sequence[float], may_peek: bool, luck: Luck) -> int:
    sender, claim, mine = known.senders[-1], known.claims[-1], known.harm[known.me]
    if is_surely_a_lie(known, claim) and luck.random() < style["counts_cards"]:
        return REJECT
    worst = max(mine)
    if may_peek and luck.random() < (style["peeking_if_serious"] if worst == 1 else style["peeking"]):
        return PEEK
    trust = (
        style["trust"]
        + style["fear"] * (1 if mine[claim] == worst else -1)
        - style["doubts_self_harm"] * 2 * sqrt(known.harm[sender][claim])
        + style["reads_honesty"] * leaning(known.honesty[sender]) / 2
        + style["reads_last_claims"] * lately_honest[sender]
    )
    if len(known.claims) > 1:
        trust += style["believes_echo"] * (1 if known.claims[-2] == claim else -1)
    return ACCEPT if luck.random() < trust else REJECT
