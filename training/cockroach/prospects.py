"""The critic of self-play, which sees all cards and judges every way in which a round could end.

Two layers turn each rank of a position into numbers, and three more judge the position from their sum. They
give each seat's chance of losing the game, and its chance if it alone plays on as the planner. Its prospects
are minus that chance.
"""

from math import exp

import numpy as np

from facedown.bots.cockroach.network import POOLING
from training.cockroach.arrays import NO_LEAST, add, gate, pool, rectify, share
from training.cockroach.decisions import Pupil
from training.cockroach.endings import (
    RANK_FEATURES,
    TABLE_FEATURES,
    describe_rank,
    describe_table,
    first_seat,
)
from training.cockroach.options import possible_cards
from training.cockroach.sums import PLANNED, USUAL
from training.cockroach.table import MOST_RANKS, Table, has_lost, next_leader, take
from training.journal import MOST_SEATS
from training.networks import Array

WIDTH, RANK_LAYERS, LAYERS = 80, 2, 5
SHAPE = (LAYERS + 1, WIDTH, WIDTH)  # the first rows of the last matrix give the scores


def new_critic(random: np.random.Generator) -> Array:
    critic = random.normal(0, (1.2 / WIDTH) ** 0.5, SHAPE).astype(np.float32)
    critic[-1] *= 0.05
    return critic


def judge(critic: Array, table: Table) -> Array:
    """By USUAL or PLANNED, card, taker and seat: the prospects if the round ends so.

    Taking a card changes only its own rank, so the other ranks are worked out once for all endings.
    """
    (seats, ranks), cards = table.hands.shape, possible_cards(table)
    first = first_seat(table, next_leader(table, table.path[0]))
    rows = np.zeros((ranks + len(cards) * seats, RANK_FEATURES), np.float32)
    of_tables = np.zeros((len(cards) * seats, TABLE_FEATURES), np.float32)
    prospects = np.zeros((2, MOST_RANKS, seats, seats))
    for rank in range(ranks):
        describe_rank(table, rank, first, rows[rank])
    for ending in range(len(of_tables)):
        card, taker = cards[ending // seats], ending % seats
        take(table, taker, card, 1)
        if has_lost(table, taker, card):
            prospects[USUAL, card, taker, taker] = prospects[PLANNED, card, taker, taker] = -1
        describe_rank(table, card, first, rows[ranks + ending])
        describe_table(table, taker, of_tables[ending])
        take(table, taker, card, -1)

    of_ranks = _values(critic[:RANK_LAYERS], rows)[-1]
    whole, sums = np.ones(ranks, np.float32) @ of_ranks[:ranks], of_ranks[ranks:]
    for ending in range(len(sums)):
        total, before = sums[ending], of_ranks[cards[ending // seats]]
        for place in range(len(total)):
            total[place] = np.float32(POOLING) * (total[place] + whole[place] - before[place])
        for place in range(TABLE_FEATURES):
            total[place] = of_tables[ending, place]
    scores = _values(critic[RANK_LAYERS:LAYERS], sums)[-1] @ critic[LAYERS, : 2 * MOST_SEATS].T
    for ending in range(len(sums)):
        card, taker = cards[ending // seats], ending % seats
        if not prospects[USUAL, card, taker, taker]:
            _set_prospects(scores[ending], first, prospects[:, card, taker])
    prospects[PLANNED] = np.maximum(prospects[PLANNED], prospects[USUAL])  # it can always copy the strategy
    return prospects


def learn_prospects(critic: Pupil, tables: list[Table], expected: Array) -> None:
    """Adds to the gradient. `expected` is by table, USUAL or PLANNED, and seat, as the round begins."""
    seats, ranks = tables[0].hands.shape
    rows = np.zeros((len(tables) * ranks, RANK_FEATURES), np.float32)
    for place, table in enumerate(tables):
        for rank in range(ranks):
            describe_rank(table, rank, first_seat(table, table.path[0]), rows[place * ranks + rank])
    of_ranks = _values(critic.weights[:RANK_LAYERS], rows)
    sums = np.empty((len(tables), WIDTH), np.float32)
    pool(of_ranks[-1], POOLING, sums)
    for place, table in enumerate(tables):
        describe_table(table, table.path[0], sums[place])
    of_sums, last = (
        _values(critic.weights[RANK_LAYERS:LAYERS], sums),
        critic.weights[LAYERS, : 2 * MOST_SEATS],
    )
    scores, judged = of_sums[-1] @ last.T, np.zeros_like(expected)

    slope = np.zeros_like(scores)
    for place, table in enumerate(tables):
        first = first_seat(table, table.path[0])
        _set_prospects(scores[place], first, judged[place])
        surprise = judged[place] - expected[place]
        for turn in range(seats):
            seat = (first + turn) % seats
            slope[place, turn] = surprise[USUAL, seat]
            slope[place, MOST_SEATS + turn] = surprise[PLANNED, seat] - surprise[USUAL, seat]
    add(critic.gradient[LAYERS, : 2 * MOST_SEATS], slope.T @ of_sums[-1])
    by_sums = _backward(critic, RANK_LAYERS, of_sums, slope @ last)
    by_sums[:, :TABLE_FEATURES], by_ranks = 0, np.zeros_like(of_ranks[-1])
    share(by_sums, POOLING, by_ranks, NO_LEAST)
    _backward(critic, 0, of_ranks, by_ranks)


def _set_prospects(scores: Array, first: int, prospects: Array) -> None:
    """By USUAL or PLANNED, and seat. The first scores make a softmax, and the others scale its chances."""
    seats, total = prospects.shape[1], 0.0
    for turn in range(seats):
        seat = first + turn - seats * (first + turn >= seats)
        prospects[USUAL, seat] = exp(min(scores[turn], 40.0))
        prospects[PLANNED, seat] = prospects[USUAL, seat] * exp(min(scores[MOST_SEATS + turn], 1.0))
        total += prospects[USUAL, seat]
    for seat in range(seats):
        prospects[USUAL, seat] /= -total
        prospects[PLANNED, seat] /= -total


def _values(layers: Array, rows: Array) -> list[Array]:
    """The rows, and then the values at each layer."""
    values = [rows]
    for layer in range(len(layers)):
        values.append(rectify(values[-1] @ layers[layer, : values[-1].shape[1]]))
    return values


def _backward(critic: Pupil, first: int, values: list[Array], slope: Array) -> Array:
    """From the gain by each of the last values to that by each of the rows, which enter at layer `first`."""
    for layer in range(len(values) - 2, -1, -1):
        inputs = values[layer].shape[1]
        add(critic.gradient[first + layer, :inputs], values[layer].T @ gate(slope, values[layer + 1]))
        slope = slope @ critic.weights[first + layer, :inputs].T
    return slope
