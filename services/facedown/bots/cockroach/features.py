"""The numbers by which the strong bot's networks judge each decision.

Training compiles these very functions with Numba, so they keep to numbers, tuples and loops. After any change
here, train again.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

STEP = 0.3  # the harm of a card, as a share of the harm of the next one of its rank


class Knowledge(NamedTuple):
    """What one seat knows. Seats and ranks are numbered from 0."""

    me: int
    hand: Sequence[int]  # copies, by rank
    in_play: Sequence[int]  # copies that are not face up, by rank
    harm: Sequence[Sequence[float]]  # by seat and rank: see `harm_of`
    danger: Sequence[float]  # by seat: see `danger_of`
    running_out: Sequence[float]  # by seat: see `running_out_of`
    has_seen: Sequence[bool]  # the travelling card, by seat
    senders: Sequence[int]  # of the travelling card, in order
    claims: Sequence[int]  # what each sender said
    honesty: Sequence[float]  # by seat: its `habit` of telling the truth
    trust: Sequence[float]  # by seat: its `habit` of accepting
    lately_honest: Sequence[float]  # by seat, from -1 to 1: each claim counts as much as all before it


def harm_of(short: int, in_play: int) -> float:
    """Of taking a card, to a seat that is `short` cards of its rank from losing: 1 if it loses by it."""
    return STEP ** (short - 1.0) if short <= in_play else 0.0


def danger_of(harms: Sequence[float], in_play: Sequence[int]) -> float:
    """How near a seat is to losing, over all ranks."""
    total = 0.0
    for rank in range(len(harms)):
        total += harms[rank] * min(in_play[rank], 5) / 5
    return total


def running_out_of(hand_size: int, empty_hand_loses: bool) -> float:
    """How near a seat is to losing by an empty hand."""
    return 0.7 ** float(hand_size) if empty_hand_loses else 0.0


def target_features(known: Knowledge, target: int, card: int) -> tuple[float, ...]:
    """For sending to this seat. A `card` of -1 is yet to be chosen, and the likeliest stands in for it."""
    if card < 0:
        best = -9.0
        for rank in range(len(known.hand)):
            promise = known.harm[target][rank] - 3 * known.harm[known.me][rank]
            if known.hand[rank] and promise > best:
                card, best = rank, promise
    return card_features(known, target, card)


def card_features(known: Knowledge, target: int, card: int) -> tuple[float, ...]:
    """For sending this card to this seat, and for telling the truth about it."""
    return _seat_features(known, target) + _rank_features(known, target, card)


def lie_features(known: Knowledge, target: int, card: int, claim: int) -> tuple[float, ...]:
    mine, theirs = known.harm[known.me], known.harm[target]
    stakes = (
        sqrt(mine[card]),
        sqrt(theirs[card]),
        known.danger[known.me] / 2,
        known.danger[target] / 2,
        1.0 * (len(known.senders) > 0),
        3 * known.trust[target],
    )
    return stakes + _rank_features(known, target, claim)


def answer_features(known: Knowledge, sender: int, claim: int) -> tuple[float, ...]:
    """For accepting, rejecting or peeking."""
    mine, theirs, first = known.harm[known.me], known.harm[sender], known.harm[known.senders[0]]
    risk = likely_risk = worst = gain = 0.0  # if the claim is a lie
    for rank in range(len(known.hand)):
        unseen = min(known.in_play[rank] - known.hand[rank], 4) / 4
        if rank != claim and unseen:
            risk += unseen * mine[rank]
            likely_risk += unseen * mine[rank] * (first[rank] < 0.05)
            gain += unseen * theirs[rank] * (first[rank] < 0.05 or len(known.senders) > 1)
            worst = max(worst, mine[rank])
    earlier = known.claims[max(0, len(known.claims) - 2)]
    lie = (risk / 2, likely_risk, worst, gain / 2)
    chain = (
        sqrt(first[claim]),
        sqrt(mine[earlier]) * (earlier != claim),
        sqrt(theirs[earlier]) * (earlier != claim),
        1.0 * (len(known.senders) > 1),
        3 * known.honesty[sender],
        3 * known.honesty[known.senders[max(0, len(known.senders) - 2)]],
        3 * known.trust[known.me],
    )
    return card_features(known, sender, claim) + lie + chain


def _seat_features(known: Knowledge, other: int) -> tuple[float, ...]:
    me = known.me
    onward, onward_danger, third_danger = 0, 0.0, 0.0
    for seat in range(len(known.danger)):
        if seat != me and seat != other:
            third_danger = max(third_danger, known.danger[seat])
            if not known.has_seen[seat]:
                onward += 1
                onward_danger = max(onward_danger, known.danger[seat])
    return (
        log(0.3 + known.danger[me]),
        log(0.3 + known.danger[other]),
        log(0.3 + third_danger),
        log(0.3 + onward_danger),
        1.0 * (onward == 0),
        min(onward, 4) / 2,
        1.0 * (len(known.senders) > 0),
        known.running_out[me],
        known.running_out[other],
        3 * known.trust[other],
        3 * known.honesty[other],
        3 * known.honesty[me],
    )


def _rank_features(known: Knowledge, other: int, rank: int) -> tuple[float, ...]:
    onward = 0.0
    for seat in range(len(known.danger)):
        if seat != known.me and seat != other and not known.has_seen[seat]:
            onward = max(onward, known.harm[seat][rank])
    said = 0  # before the claim that is being made or answered
    for link in range(len(known.claims) - (not known.has_seen[known.me])):
        said += known.claims[link] == rank
    mine, theirs = known.harm[known.me][rank], known.harm[other][rank]
    return (
        2 * sqrt(mine),
        1.0 * (mine == 1),
        2 * sqrt(theirs),
        1.0 * (theirs == 1),
        2 * sqrt(onward),
        known.hand[rank] / 3,
        (known.in_play[rank] - known.hand[rank]) / 5,
        1.0 * min(said, 2),
    )
