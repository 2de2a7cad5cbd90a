"""The numbers by which the strong bot's networks judge each decision.

Training compiles these very functions with Numba, so they keep to numbers, arrays and loops. After any change
here, train again.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.habits import Habit, leaning, reliance, stake_of
from facedown.bots.cockroach.network import Matrix

STEP = 0.3  # the harm of a card, as a share of the harm of the next one of its rank
STAGES = ("first", "middle", "last")  # each has its own networks. At the last, the receiver cannot peek.
NOBODY = -1
SHARED = 22  # from this place on, every rank has the same features
# The places for how far rivals rely on this seat's habits. The strong bot's weights for these are zero:
# they are for the learner that tries to beat it.
HABIT_FEATURES = (0, SHARED)


class Knowledge(NamedTuple):
    """What one seat knows. Seats and ranks are numbered from 0."""

    me: int
    hand: Sequence[int]  # copies, by rank
    in_play: Sequence[int]  # copies that are not face up, by rank
    harm: Sequence[Sequence[float]]  # by seat and rank: see `harm_of`
    danger: Sequence[float]  # by seat: see `danger_of`
    running_out: Sequence[float]  # by seat, as the round began: see `running_out_of`
    senders: Sequence[int]  # of the travelling card, in order
    claims: Sequence[int]  # what each sender said
    honesty: Sequence[Habit]  # by seat: of telling the truth
    trust: Sequence[Habit]  # by seat: of accepting


def harm_of(short: int, in_play: int) -> float:
    """Of taking a card, to a seat that is `short` cards of its rank from losing: 1 if it loses by it."""
    return STEP ** (short - 1) if short <= in_play else 0.0


def danger_of(harms: Sequence[float], in_play: Sequence[int]) -> float:
    """How near a seat is to losing, over all ranks."""
    total = 0.0
    for rank in range(len(harms)):
        total += harms[rank] * min(in_play[rank], 5) / 5
    return total


def running_out_of(hand_size: int, empty_hand_loses: bool) -> float:
    """How near a seat is to losing by an empty hand."""
    return 0.7**hand_size if empty_hand_loses else 0.0


def targets(known: Knowledge) -> list[int]:
    """The seats to which this one can send the card."""
    return [seat for seat in range(len(known.danger)) if seat != known.me and seat not in known.senders]


def cards_to_lead(known: Knowledge) -> list[int]:
    """The ranks in this seat's hand, but for any that could finish it, unless it has no other."""
    held = [rank for rank in range(len(known.hand)) if known.hand[rank]]
    safe = [rank for rank in held if known.harm[known.me][rank] < 1]
    return safe if len(safe) else held


def lone_peril(known: Knowledge) -> int:
    """The one rank that could finish this seat, while no other seat is within two cards of losing. Or -1."""
    peril = -1
    for rank in range(len(known.hand)):
        for seat in range(len(known.danger)):
            if seat != known.me and known.harm[seat][rank] >= STEP:
                return -1
        if known.harm[known.me][rank] == 1 and known.in_play[rank] > known.hand[rank]:
            if peril >= 0:
                return -1
            peril = rank
    return peril


def stage_of(earlier_claims: int, seats: int) -> int:
    """Of a card's path, as a place in STAGES."""
    return 0 if not earlier_claims else 2 if earlier_claims + 2 == seats else 1


def describe(known: Knowledge, sender: int, receiver: int, rows: Matrix) -> None:
    """Fills in a row of zeros for each rank, as the card or the claim that goes between two seats.

    This seat is one of them. Both get the same public facts, so neither acts on one that the other lacks.
    """
    sends = known.me == sender
    earlier = known.claims if sends else known.claims[:-1]
    onward = [seat for seat in targets(known) if seat != receiver]
    roles, threats = _roles(known, sender, receiver, onward), _threats(known, sender, receiver, earlier)
    own_habit, other = (known.honesty[sender], receiver) if sends else (known.trust[receiver], sender)
    total = 1e-6 + sum(threats)
    for rank in range(len(rows)):
        row, held = rows[rank], known.hand[rank]
        row[0] = reliance(own_habit, stake_of(known.harm, known.me, other, rank))
        for place, seat in enumerate(roles):
            harm = 0.0 if seat == NOBODY else known.harm[seat][rank]
            row[1 + place], row[5 + place], row[9 + place] = harm > STEP**2.5, harm > STEP**1.5, harm == 1
        out = known.in_play[rank] - held
        row[13], row[14], row[15], row[16] = held == 0, sqrt(held) - 1, out == 0, 1.5 * sqrt(out) - 3
        row[17], row[18] = 4 * sqrt(threats[rank] / total) - 1, _scaled(known.harm[receiver][rank])
        to_next = 0.0
        for seat in onward:
            to_next = max(to_next, known.harm[seat][rank])
        row[19] = _scaled(to_next)
    shared = np.zeros(rows.shape[1] - SHARED, np.float32)
    shared[0], shared[1] = leaning(own_habit), 1  # the networks have no biases
    shared[2], shared[3] = log(0.1 + total), 4 * max(threats) / total - 1
    shared[4] = min(len(onward), 4) / 2 - 0.5
    _describe_seats(known, roles, shared[5:])
    if len(earlier):
        rows[earlier[0], 20] = rows[earlier[-1], 21] = 2
        _describe_claims(known, roles, earlier[0], earlier[-1], shared[17:])
    rows[:, SHARED:] = shared


def _scaled(harm: float) -> float:
    return 3 * sqrt(harm) - 0.5


def _roles(known: Knowledge, sender: int, receiver: int, onward: Sequence[int]) -> tuple[int, int, int, int]:
    """The sender, the receiver, and the two others that matter most. At a table of four, that is all."""
    first = second = NOBODY  # of the onward seats, by danger
    for seat in onward:
        danger = known.danger[seat] - 1e-9  # so that rounding decides no tie
        if first == NOBODY or danger > known.danger[first]:
            first, second = seat, first
        elif second == NOBODY or danger > known.danger[second]:
            second = seat
    if _leader(known) == sender:
        return sender, receiver, first, second
    if first == NOBODY:
        for seat in known.senders[1:]:
            first = first if seat == sender else seat
    return sender, receiver, _leader(known), first


def _leader(known: Knowledge) -> int:
    return known.senders[0] if len(known.senders) else known.me


def _threats(known: Knowledge, sender: int, receiver: int, earlier: Sequence[int]) -> list[float]:
    """By rank: roughly how likely it is to be the card, times what hangs on it for the receiver."""
    threats, leader = [0.0] * len(known.hand), _leader(known)
    for rank in range(len(threats)):
        copies = known.in_play[rank] - known.hand[rank] * (known.me == receiver)
        odds = min(copies, 4) / 4 / max(1.0, known.harm[leader][rank] / STEP**3)
        threats[rank] = odds * (known.harm[receiver][rank] + known.harm[sender][rank] / 3)
    for claim in earlier:
        threats[claim] *= 5
    return threats


def _describe_seats(known: Knowledge, roles: Sequence[int], row: Matrix) -> None:
    seats, others, in_play = len(known.danger), 0.0, 0
    for place, seat in enumerate(roles):
        if seat != NOBODY:
            row[place] = log(0.3 + known.danger[seat])
            row[4 + place] = (seat - _leader(known)) % seats / seats * 2 - 1
    for seat in range(seats):
        others += known.danger[seat] * (seat != roles[0] and seat != roles[1])
    for copies in known.in_play:
        in_play += copies
    row[8], row[9] = log(0.3 + others) - 0.5, in_play / 25 - 3
    row[10], row[11] = known.running_out[roles[0]], known.running_out[roles[1]]


def _describe_claims(known: Knowledge, roles: Sequence[int], first: int, last: int, row: Matrix) -> None:
    for place, seat in enumerate(roles):
        if seat != NOBODY:
            row[place], row[4 + place] = _scaled(known.harm[seat][first]), _scaled(known.harm[seat][last])
    row[8] = first == last
