"""The critic of self-play, which sees all cards and judges every way in which a round could end.

One network turns each rank of a seat's position into a few numbers. A second scores the seat from their sum,
and a softmax of the scores gives each seat's chance of losing the game. Its prospects are minus that chance.
"""

from typing import NamedTuple

import numpy as np

from training.cockroach.endings import (
    RANK_FEATURES,
    SEAT_FEATURES,
    describe_rank,
    describe_ranks,
    describe_seats,
)
from training.cockroach.layers import Pupil, backward, forward, new_inputs
from training.cockroach.options import possible_cards
from training.cockroach.table import MOST_RANKS, Table, has_lost, next_leader, take
from training.networks import Array, exponent, layer_of

SUMS = 16
SHAPES = {"rank": (RANK_FEATURES, 32, 16, SUMS), "seat": (SUMS + SEAT_FEATURES, 32, 16, 1)}
OF_RANK, OF_SEAT = range(len(SHAPES))


class Ending(NamedTuple):
    """Of a round that was played."""

    game: int
    expected: Array  # by seat: the prospects as the round began, which are a mean over its luck
    judged: Array  # and as it ended
    ranks: Array  # the inputs of the networks, but for the sums
    seats: Array


def judge(critic: Pupil, table: Table) -> Array:
    """By card, taker and seat: the prospects if the round ends so.

    Taking a card changes only its own rank, so the other ranks are scored once for all endings.
    """
    (seats, ranks), cards = table.hands.shape, possible_cards(table)
    before, count, leader = seats * ranks, len(cards) * seats * seats, next_leader(table, table.path[0])
    by_rank, by_seat = new_inputs(RANK_FEATURES, before + count), new_inputs(SUMS + SEAT_FEATURES, count)
    describe_ranks(table, leader, by_rank.T)
    prospects = np.zeros((MOST_RANKS, seats, seats))
    for ending in range(len(cards) * seats):
        card, taker, first = cards[ending // seats], ending % seats, ending * seats
        take(table, taker, card, 1)
        prospects[card, taker, taker] -= has_lost(table, taker, card)
        for seat in range(seats):
            describe_rank(table, seat, card, leader, by_rank.T[before + first + seat])
        describe_seats(table, taker, card, by_seat[SUMS:].T[first:])
        take(table, taker, card, -1)

    of_rank = forward(critic, OF_RANK, by_rank)[3]
    for number in range(SUMS):
        for seat in range(seats):
            whole = of_rank[number, seat * ranks : (seat + 1) * ranks].sum()
            for place, card in enumerate(cards):
                others = whole - of_rank[number, seat * ranks + card]
                for column in range(place * seats * seats + seat, (place + 1) * seats * seats, seats):
                    by_seat[number, column] = others + of_rank[number, before + column]

    weights = exponent(forward(critic, OF_SEAT, by_seat)[3].ravel()).reshape(-1, seats)
    for ending in range(len(weights)):
        card, taker, total = cards[ending // seats], ending % seats, weights[ending].sum()
        if not prospects[card, taker, taker]:
            for seat in range(seats):
                prospects[card, taker, seat] = -weights[ending, seat] / total
    return prospects


def ending_of(table: Table, game: int, taker: int, card: int, expected: Array, judged: Array) -> Ending:
    """Before the card is taken."""
    ranks, seats = new_inputs(RANK_FEATURES, table.hands.size), new_inputs(SUMS + SEAT_FEATURES, len(judged))
    leader = next_leader(table, table.path[0])
    take(table, taker, card, 1)
    describe_ranks(table, leader, ranks.T)
    describe_seats(table, taker, card, seats[SUMS:].T)
    take(table, taker, card, -1)
    return Ending(game, expected, judged, ranks, seats)


def learn_endings(critic: Pupil, endings: list[Ending], results: Array, hindsight: float) -> None:
    """Adds to the gradient: an ending is worth the prospects of the next round, and how later rounds went."""
    worth = -results
    for ending in endings[::-1]:
        surprise = worth[ending.game] - ending.judged
        worth[ending.game] = ending.expected + hindsight * surprise
        seats, ranks = len(surprise), ending.ranks.shape[1] // len(surprise)
        of_ranks, inputs = forward(critic, OF_RANK, ending.ranks), ending.seats
        np.dot(of_ranks[3].reshape(-1, ranks), np.ones(ranks, np.float32), inputs[:SUMS].ravel())
        slope = (-surprise).astype(np.float32).reshape(1, seats)
        by_totals = backward(critic, OF_SEAT, forward(critic, OF_SEAT, inputs), slope)
        by_sums = layer_of(critic.weights[OF_SEAT], critic.shapes[OF_SEAT], 0)[:SUMS] @ by_totals
        backward(critic, OF_RANK, of_ranks, by_sums.repeat(ranks).reshape(SUMS, -1))
