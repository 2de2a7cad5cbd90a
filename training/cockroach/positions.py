"""The features by which the learner's critic judges a seat's prospects between two rounds."""

from math import log

from facedown.bots.cockroach.features import STEP, harm_of, running_out_of
from facedown.bots.cockroach.habits import reliance
from training.cockroach.table import Table
from training.journal import FIXED, SIMPLE
from training.networks import Array

POSITION_FEATURES = 29
LIGHT = STEP**2 / 2  # a harm below this is that of a seat's first card of a rank

# Sums over ranks. Each of these has a place for the ranks that are one card from losing, then two, and on.
RANKS, OUT, READY, HELD = 0, 3, 6, 9  # READY counts copies whose holders can afford to send them
# And each of these has one place.
SHARED, LEADER_HOLDS, SAFE_WEAPONS, RISKY_WEAPONS, SAFE_RANKS = range(24, 29)


def describe(table: Table, seat: int, leader: int, player: int, row: Array) -> None:
    seats, danger, hand_size, in_play = len(table.hands), 0.0, 0, 0
    row[:] = 0
    for rank in range(len(table.in_play)):
        short, held = table.losing_count - table.face_up[seat, rank], table.hands[seat, rank]
        out, ready, to_others = table.in_play[rank] - held, 0, 0.0
        for other in range(seats):
            if other != seat:
                ready += min(2, table.hands[other, rank]) * (table.harm[other, rank] < LIGHT)
                to_others += table.harm[other, rank]
        if 0 < short <= min(3, out):
            harm = harm_of(short, out)
            row[RANKS + short - 1] += 1 / short**2
            row[OUT + short - 1] += out / 5 / short**2
            row[READY + short - 1] += ready / 3 / short**2
            row[SHARED] += 2 * harm * min(to_others, 0.5)
            row[LEADER_HOLDS] += harm * (leader != seat and table.hands[leader, rank] > 0)
            danger += harm * min(out, 5) / 5
        is_safe = short >= table.losing_count
        row[HELD + max(1, min(short, 4)) - 1] += held / 10
        row[SAFE_WEAPONS if is_safe else RISKY_WEAPONS] += min(held, 2) * to_others / 2
        row[SAFE_RANKS] += (held > 0 and is_safe) / 5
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
