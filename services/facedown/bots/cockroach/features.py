"""The numbers by which the strong bot's networks judge each decision.

Training compiles these very functions with Numba, so they keep to numbers, tuples and loops. After any change
here, train again.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from facedown.bots.cockroach.habits import Habit, leaning, reliance, stake_of

STEP = 0.3  # the harm of a card, as a share of the harm of the next one of its rank
STAGES = ("first", "middle", "last")  # each has its own networks. At the last, the receiver cannot peek.
# A row begins with how far rivals rely on this seat's habits. The strong bot's weights for these are zero:
# they are for the learner that tries to beat it.
HABIT_FEATURES = 2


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


def rank_features(
    known: Knowledge, sender: int, receiver: int, ranks: Sequence[int]
) -> list[tuple[float, ...]]:
    """A row for each of `ranks`, as the card or the claim that goes between two seats, of which this is one.

    Both seats get the same public facts, so that neither can act on one that the other overlooks.
    """
    sends = known.me == sender
    earlier = known.claims if sends else known.claims[:-1]
    leader, before = (known.senders[0], known.senders[len(earlier) - 1]) if len(earlier) else (sender, sender)
    onward = [seat for seat in targets(known) if seat != receiver]
    threats = _threats(known, sender, receiver, leader, earlier)
    total, first, second = 1e-6, 0.0, 0.0
    for threat in threats:
        total += threat
        if threat > second:
            first, second = max(first, threat), min(first, threat)
    of_seats = _seat_features(known, sender, receiver, onward)
    of_chain = _chain_features(known, sender, receiver, earlier)
    own_habit, other = (known.honesty[sender], receiver) if sends else (known.trust[receiver], sender)
    rows: list[tuple[float, ...]] = []
    for rank in ranks:
        to_sender, to_receiver, to_next = known.harm[sender][rank], known.harm[receiver][rank], 0.0
        for seat in onward:
            if known.harm[seat][rank] > to_next:
                to_next = known.harm[seat][rank]
        said = 0
        for claim in earlier:
            said += claim == rank
        row = (
            reliance(own_habit, stake_of(known.harm, known.me, other, rank)),
            leaning(own_habit),
            3 * sqrt(to_sender) - 0.8,
            1.0 * (to_sender == 1),
            3 * sqrt(to_receiver) - 0.8,
            1.0 * (to_receiver == 1),
            3 * sqrt(to_next) - 0.5,
            3 * sqrt(known.harm[leader][rank]) - 0.8,
            3 * sqrt(known.harm[before][rank]) - 0.8,
            sqrt(known.hand[rank]) - 1,
            1.5 * sqrt(known.in_play[rank] - known.hand[rank]) - 3,
            1.0 * (said > 0 and earlier[-1] == rank),
            1.0 * min(said, 2),
            4 * sqrt(threats[rank] / total) - 1,
            4 * (second if threats[rank] == first else first) / total - 1,
            log(0.1 + total),
        )
        rows.append(row + of_seats + of_chain)
    return rows


def _threats(
    known: Knowledge, sender: int, receiver: int, leader: int, earlier: Sequence[int]
) -> list[float]:
    """By rank: roughly how likely it is to be the card, times what hangs on it for the receiver."""
    threats = []
    for rank in range(len(known.hand)):
        copies = known.in_play[rank] - known.hand[rank] * (known.me == receiver)
        odds = min(copies, 4) / 4 / max(1.0, known.harm[leader][rank] / STEP**3)
        threats.append(odds * (known.harm[receiver][rank] + known.harm[sender][rank] / 3))
    for claim in earlier:
        threats[claim] *= 5
    return threats


def _seat_features(known: Knowledge, sender: int, receiver: int, onward: Sequence[int]) -> tuple[float, ...]:
    worst = others = worst_onward = in_play = 0.0
    for seat in range(len(known.danger)):
        if seat != sender and seat != receiver:
            worst, others = max(worst, known.danger[seat]), others + known.danger[seat]
    for seat in onward:
        worst_onward = max(worst_onward, known.danger[seat])
    for copies in known.in_play:
        in_play += copies
    return (
        log(0.3 + known.danger[sender]),
        log(0.3 + known.danger[receiver]),
        log(0.3 + worst),
        log(0.3 + others) - 0.5,
        log(0.3 + worst_onward),
        1.0 * (len(onward) == 0),
        min(len(onward), 4) / 2 - 0.5,
        known.running_out[sender],
        known.running_out[receiver],
        in_play / 25 - 3,
    )


def _chain_features(
    known: Knowledge, sender: int, receiver: int, earlier: Sequence[int]
) -> tuple[float, ...]:
    if not len(earlier):
        return (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    chain = 1.0 * (earlier[0] == earlier[-1]), log(0.3 + known.danger[known.senders[0]])
    first = _claim_features(known, sender, receiver, earlier[0])
    return chain + first + _claim_features(known, sender, receiver, earlier[-1])


def _claim_features(known: Knowledge, sender: int, receiver: int, claim: int) -> tuple[float, ...]:
    to_others = 0.0
    for seat in range(len(known.danger)):
        if seat != sender and seat != receiver and seat != known.senders[0]:
            to_others = max(to_others, known.harm[seat][claim])
    return (
        3 * sqrt(to_others) - 0.8,
        3 * sqrt(known.harm[sender][claim]) - 0.8,
        3 * sqrt(known.harm[receiver][claim]) - 0.8,
        3 * sqrt(known.harm[known.senders[0]][claim]) - 0.8,
        1.5 * sqrt(known.in_play[claim] - known.hand[claim]) - 3,
    )
