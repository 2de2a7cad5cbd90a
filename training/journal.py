"""How a network decides within a model, and the record of those decisions from which it learns.

A game is a series of rounds: in Cosmic Poker, of hands. A decision has one or more rows of features, and each
row has a score for each output of its network. An option is one output of one row.
"""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from training.luck import Luck
from training.networks import Array
from training.plain import score_one

LEARNING, FIXED, SIMPLE = 0, 1, 2  # who plays a seat: one of two strategies, or a style
MOST_SEATS = 6
ROWS, DECISIONS, ROUNDS = 0, 1, 2  # places in `Journal.used`
NETWORK, SIZE, CHOSEN, ROUND, SEAT = range(5)  # columns of `Journal.decisions`


class Journal(NamedTuple):
    used: Array
    rows: Array  # of features. Those of a decision follow one another.
    allowed: Array  # by row: a bit for each output
    decisions: Array  # only those of LEARNING seats
    positions: Array  # at the start of each round, by seat: the features from which its prospects are judged
    games: Array  # the game of each round
    weights: Array  # by LEARNING or FIXED, then by network
    shapes: Array
    rare: float  # see `TrainedGame`
    scratch: Array


def new_journal(games: int, weights: Array, shapes: Array, position_features: int, rare: float) -> Journal:
    """With room for this many games of any length. Pages that are never written cost no memory."""
    return Journal(
        used=np.zeros(3, np.int64),
        rows=np.zeros((games * 8000, shapes[:, 0].max()), np.float32),
        allowed=np.zeros(games * 8000, np.int64),
        decisions=np.zeros((games * 3000, 5), np.int64),
        positions=np.zeros((games * 110, MOST_SEATS, position_features), np.float32),
        games=np.zeros(games * 110, np.int64),
        weights=weights,
        shapes=shapes,
        rare=rare,
        scratch=np.zeros((3, 128), np.float32),
    )


def begin_round(journal: Journal, game: int) -> Array:
    """Returns the position, for the model to fill in."""
    number = journal.used[ROUNDS]
    journal.used[ROUNDS] += 1
    journal.games[number] = game
    position: Array = journal.positions[number]
    return position


def blank_rows(journal: Journal, size: int) -> tuple[Array, Array]:
    """The rows of the coming decision, and what each allows, for the model to fill in."""
    first = journal.used[ROWS]
    rows, allowed = journal.rows[first : first + size], journal.allowed[first : first + size]
    rows.fill(0)
    allowed.fill(0)
    return rows, allowed


def decide(
    journal: Journal,
    player: int,
    seat: int,
    network: int,
    features: Sequence[float],
    allowed: int,
    luck: Luck,
) -> int:
    """A decision of one row, by a plain network."""
    row, shape = journal.rows[journal.used[ROWS]], journal.shapes[network]
    journal.allowed[journal.used[ROWS]] = allowed
    for column in range(len(features)):
        row[column] = features[column]
    scores = score_one(journal.weights[player, network], shape, row, journal.scratch)[: shape[3]]
    return choose(journal, player, seat, network, scores.reshape(1, -1), luck)


def choose(journal: Journal, player: int, seat: int, network: int, scores: Array, luck: Luck) -> int:
    """Draws an allowed option of the coming decision, by the softmax of its scores by row and output."""
    (size, outputs), first = scores.shape, journal.used[ROWS]
    top, total, chosen = -1e9, 0.0, 0
    for option in range(size * outputs):
        if journal.allowed[first + option // outputs] >> option % outputs & 1:
            top = max(top, scores[option // outputs, option % outputs])
    for option in range(size * outputs):
        if journal.allowed[first + option // outputs] >> option % outputs & 1:
            weight = exp(scores[option // outputs, option % outputs] - top)
            weight *= player == LEARNING or weight >= journal.rare
            total += weight
            if luck.random() * total < weight:
                chosen = option
    if player == LEARNING:
        entry = journal.decisions[journal.used[DECISIONS]]
        entry[NETWORK], entry[SIZE], entry[CHOSEN] = network, size, chosen
        entry[ROUND], entry[SEAT] = journal.used[ROUNDS] - 1, seat
        journal.used[DECISIONS] += 1
        journal.used[ROWS] += size
    return chosen
