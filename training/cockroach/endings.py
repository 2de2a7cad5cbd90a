"""Every way in which a round could end, described for the critic: any of the leader's cards, to any seat.

A seat's position is a row of features for each rank, and one for the seat as a whole. Taking a card changes
only the row of its rank, so the other rows are recorded once for the round.
"""

from math import log, sqrt
from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import harm_of, running_out_of
from training.cockroach.table import MOST_RANKS, Table, has_lost, next_leader, take
from training.journal import MOST_SEATS
from training.networks import Array

RANK_FEATURES, SEAT_FEATURES = 18, 9
SAFE = 3  # see `_safety`

# The places in a rank's row. The first three count seats by their safety, with a place for each degree.
OWN, OTHERS = 0, 3  # this seat and the others, unless they are SAFE
HOLDERS = 6  # the others that hold the rank
SOON = 10  # how soon, and how safely, one of those could lead it
LEADER_HOLDS = 11  # at a risk to itself, and in the next place without
TURN, HOLDS, HELD, OUT, NEEDS_OWN = range(13, 18)  # the last: the copies that are out cannot finish this seat


class Endings(NamedTuple):
    """Each array is by round."""

    game: Array
    card: Array  # the card that was taken
    taker: Array  # and by whom
    before: Array  # by seat and rank: features, until a card is taken
    possible: Array  # by card, taker and seat: whether there are such seats, and the leader held the card
    loses: Array  # by card and taker
    of_rank: Array  # by card, taker and seat: features of the card's rank, once it is taken
    of_seat: Array  # by card, taker and seat: features


def new_endings(rounds: int) -> Endings:
    shape = (rounds, MOST_RANKS, MOST_SEATS, MOST_SEATS)
    return Endings(
        game=np.zeros(rounds, int),
        card=np.zeros(rounds, int),
        taker=np.zeros(rounds, int),
        before=np.zeros((rounds, MOST_SEATS, MOST_RANKS, RANK_FEATURES), np.float32),
        possible=np.zeros(shape, bool),
        loses=np.zeros(shape[:3], bool),
        of_rank=np.zeros((*shape, RANK_FEATURES), np.float32),
        of_seat=np.zeros((*shape, SEAT_FEATURES), np.float32),
    )


def record_endings(table: Table, endings: Endings, number: int) -> None:
    """A rank's rows have one order of turns for all takers, though in `boxed` the taker leads."""
    seats, leader = len(table.hands), next_leader(table, table.path[0])
    endings.before[number], endings.possible[number], endings.loses[number] = 0, False, False
    for card in range(len(table.in_play)):
        for seat in range(seats):
            _describe_rank(table, seat, card, leader, endings.before[number, seat, card])
        for taker in range(seats if table.hands[table.path[0], card] else 0):
            take(table, taker, card, 1)
            endings.loses[number, card, taker] = has_lost(table, taker, card)
            if not endings.loses[number, card, taker]:
                endings.possible[number, card, taker, :seats] = True
                for seat in range(seats):
                    _describe_rank(table, seat, card, leader, endings.of_rank[number, card, taker, seat])
                _describe_seats(table, taker, card, endings.of_seat[number, card, taker])
            take(table, taker, card, -1)


def _safety(table: Table, seat: int, rank: int) -> int:
    """How many more cards of the rank the seat can take without losing, up to SAFE."""
    short: int = table.losing_count - table.face_up[seat, rank]
    return short - 1 if short <= min(SAFE, table.in_play[rank]) else SAFE


def _describe_rank(table: Table, seat: int, rank: int, leader: int, row: Array) -> None:
    seats, held = len(table.hands), table.hands[seat, rank]
    row[:] = 0
    for turn in range(seats):
        other = (leader + turn) % seats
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


def _describe_seats(table: Table, taker: int, card: int, rows: Array) -> None:
    """Only the taker's danger is brought up to date."""
    seats, leader, in_play = len(table.hands), next_leader(table, taker), table.in_play[card]
    harm, before = harm_of(table.losing_count - table.face_up[taker, card], in_play), table.danger[taker]
    table.danger[taker] += (harm - table.harm[taker, card]) * min(in_play, 5) / 5
    for seat in range(seats):
        worst = others = 0.0
        for other in range(seats):
            if other != seat:
                worst, others = max(worst, table.danger[other]), others + table.danger[other]
        row = rows[seat]
        row[0], row[1], row[2] = log(0.3 + table.danger[seat]), log(0.3 + worst), log(0.3 + others) - 1
        row[3], row[4] = log(0.3 + table.danger[leader]), seat == leader
        row[5] = 0 if table.boxed else (seat - leader) % seats / seats
        row[6] = running_out_of(table.hands[seat].sum(), table.boxed)
        row[7], row[8] = table.in_play.sum() / 25 - 3, seats / 2 - 2
    table.danger[taker] = before
