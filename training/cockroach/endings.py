"""The features by which the critic of self-play judges a position between two rounds."""

from math import sqrt

from facedown.bots.cockroach.features import running_out_of
from training.cockroach.table import Table
from training.journal import MOST_SEATS
from training.networks import Array

OF_SEAT = 6  # the features of a rank, for each seat
RANK_FEATURES, TABLE_FEATURES = OF_SEAT * MOST_SEATS + 4, 2 * MOST_SEATS


def first_seat(table: Table, leader: int) -> int:
    """The critic sees the seats in turn from this one. In `boxed`, each ending has another leader."""
    return 0 if table.boxed else leader


def describe_rank(table: Table, rank: int, first: int, row: Array) -> None:
    """The row must begin as zeros."""
    seats, in_play = len(table.hands), table.in_play[rank]
    for turn in range(seats):
        seat, place = first + turn - seats * (first + turn >= seats), OF_SEAT * turn
        short, held = table.losing_count - table.face_up[seat, rank], table.hands[seat, rank]
        if short <= in_play:
            row[place], row[place + 1], row[place + 2] = short <= 1, short <= 2, short <= 3
        row[place + 3], row[place + 4], row[place + 5] = short > in_play - held, held == 0, sqrt(held) - 1
    row[-1], row[-2], row[-3], row[-4] = 1, in_play / 4 - 1.5, seats / 2 - 2, table.losing_count > 4


def describe_table(table: Table, leader: int, row: Array) -> None:
    """What only `boxed` needs. It takes the first places of the sum over ranks."""
    for seat in range(MOST_SEATS):
        row[seat] = row[MOST_SEATS + seat] = 0
        if table.boxed and seat < len(table.hands):
            row[seat], row[MOST_SEATS + seat] = seat == leader, running_out_of(table.hands[seat].sum(), True)
