"""The features by which the critic judges a seat's prospects between two rounds.

The other seats' harm and danger are from before the last card was taken. So a seat's features depend only on
that card and on whether it took it, and few rows describe every way in which a round could end.
"""

from math import log

from facedown.bots.cockroach.features import STEP, harm_of, running_out_of
from facedown.bots.cockroach.habits import reliance
from training.cockroach.table import Table
from training.journal import FIXED, SIMPLE
from training.networks import Array

POSITION_FEATURES = 29
LIGHT = STEP**2 / 2  # a harm below this is that of a seat's first card of a rank


def describe(table: Table, seat: int, leader: int, player: int, row: Array) -> None:
    seats, danger, hand_size, in_play = len(table.hands), 0.0, 0, 0
    row[:] = 0
    for rank in range(len(table.in_play)):
        short, held = table.losing_count - table.face_up[seat, rank], table.hands[seat, rank]
        against = table.in_play[rank] - held
        ready, to_others = (
            0,
            0.0,
        )  # the first counts copies in the hands of seats that can afford to send them
        for other in range(seats):
            if other != seat:
                ready += min(2, table.hands[other, rank]) * (table.harm[other, rank] < LIGHT)
                to_others += table.harm[other, rank]
        if 0 < short <= min(3, against):
            harm = harm_of(short, against)
            row[short - 1] += 1 / short**2
            row[short + 2] += against / 5 / short**2
            row[short + 5] += ready / 3 / short**2
            row[24] += 2 * harm * min(to_others, 0.5)
            row[25] += harm * (leader != seat and table.hands[leader, rank] > 0)
            danger += harm * min(against, 5) / 5
        row[8 + max(1, min(short, 4))] += held / 10
        row[26 if short >= table.losing_count else 27] += min(held, 2) * to_others / 2
        row[28] += (held > 0 and short >= table.losing_count) / 5
        hand_size, in_play = hand_size + held, in_play + table.in_play[rank]
    worst = others = 0.0
    for other in range(seats):
        if other != seat:
            worst, others = max(worst, table.danger[other]), others + table.danger[other]
    row[13], row[14], row[15] = log(0.3 + danger), log(0.3 + worst), log(0.3 + others) - 1
    row[16], row[17] = seat == leader, 0 if table.boxed else (seat - leader) % seats / seats
    row[18], row[19] = running_out_of(hand_size, table.boxed), in_play / 25 - 3
    row[20], row[21] = player == SIMPLE, player == FIXED
    row[22], row[23] = reliance(table.honesty[seat], 0.1), reliance(table.trust[seat], 0.1)
