"""The features by which the critic of self-play judges the end of a round. Every row must begin as zeros.

A seat's position is a row for each rank, and one for the seat as a whole.
"""

from math import log, sqrt

from facedown.bots.cockroach.features import harm_of, running_out_of
from training.cockroach.table import Table, next_leader
from training.networks import Array

RANK_FEATURES, SEAT_FEATURES = 18, 9
SAFE = 3  # see `_safety`

# The places in a rank's row. The first three count seats by their safety, with a place for each degree.
OWN, OTHERS = 0, 3  # this seat and the others, unless they are SAFE
HOLDERS = 6  # the others that hold the rank
SOON = 10  # how soon, and how safely, one of those could lead it
LEADER_HOLDS = 11  # at a risk to itself, and in the next place without
TURN, HOLDS, HELD, OUT, NEEDS_OWN = range(13, 18)  # the last: the copies that are out cannot finish this seat


def describe_ranks(table: Table, leader: int, rows: Array) -> None:
    """By seat, and then by rank. All takers share one next `leader`, though in `boxed` the taker leads."""
    seats, ranks = table.hands.shape
    for seat in range(seats):
        for rank in range(ranks):
            describe_rank(table, seat, rank, leader, rows[seat * ranks + rank])


def _safety(table: Table, seat: int, rank: int) -> int:
    """How many more cards of the rank the seat can take without losing, up to SAFE."""
    short: int = table.losing_count - table.face_up[seat, rank]
    return short - 1 if short <= min(SAFE, table.in_play[rank]) else SAFE


def describe_rank(table: Table, seat: int, rank: int, leader: int, row: Array) -> None:
    seats, held = len(table.hands), table.hands[seat, rank]
    for turn in range(seats):
        other = leader + turn - seats * (leader + turn >= seats)
        safety = _safety(table, other, rank)
        if safety < SAFE:
            row[(OWN if other == seat else OTHERS) + safety] += 1
        if other == seat:
            row[TURN] = 1 / (1 + turn)
        elif table.hands[other, rank]:
            row[HOLDERS + safety] += 0.5
            row[SOON] += (1 + safety) / (1 + turn) / 4
            row[LEADER_HOLDS + (safety > 1)] += turn == 0
    out = table.in_play[rank] - held
    row[HOLDS], row[HELD], row[OUT] = held > 0, sqrt(held) - 1, sqrt(out) - 2
    row[NEEDS_OWN] = table.losing_count - table.face_up[seat, rank] > out


def describe_seats(table: Table, taker: int, card: int, rows: Array) -> None:
    """Only the taker's danger is brought up to date."""
    seats, leader, in_play = len(table.hands), next_leader(table, taker), table.in_play[card]
    harm, before = harm_of(table.losing_count - table.face_up[taker, card], in_play), table.danger[taker]
    table.danger[taker] += (harm - table.harm[taker, card]) * min(in_play, 5) / 5
    of_leader, cards_left = log(0.3 + table.danger[leader]), table.in_play.sum() / 25 - 3
    for seat in range(seats):
        worst = others = 0.0
        for other in range(seats):
            if other != seat:
                worst, others = max(worst, table.danger[other]), others + table.danger[other]
        row = rows[seat]
        row[0], row[1], row[2] = log(0.3 + table.danger[seat]), log(0.3 + worst), log(0.3 + others) - 1
        row[3], row[4] = of_leader, seat == leader
        row[5] = 0 if table.boxed else (seat - leader) % seats / seats
        row[6] = running_out_of(table.hands[seat].sum(), True) if table.boxed else 0
        row[7], row[8] = cards_left, seats / 2 - 2
    table.danger[taker] = before
