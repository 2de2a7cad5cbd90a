"""The critic, which sees all cards and judges each seat's prospects at the start of every round."""

import numpy as np

from training.game import Tables
from training.journal import MOST_SEATS, ROUNDS, Journal
from training.networks import Array, Networks, Shape, softmax

HINDSIGHT = 0.6  # the lambda of TD(lambda): how much later rounds count, next to the critic's judgement


class Critic:
    """It scores each seat, and a softmax of the scores gives their chances of the game's result."""

    def __init__(self, shape: Shape, random: np.random.Generator) -> None:
        self.network = Networks({"critic": shape}).named["critic"]
        self.network.randomise(random)

    def learn(self, tables: Tables, journal: Journal, rate: float) -> Array:
        """Returns, by round and seat, how far the result exceeded what it expected."""
        rounds = journal.used[ROUNDS]
        games = journal.games[:rounds]
        seated = np.arange(MOST_SEATS) < tables.seats[games, None]
        values = self.network.forward(journal.positions[:rounds][seated])
        scores = np.zeros(seated.shape)
        scores[seated] = values[-1][:, 0]
        expected = softmax(scores, seated)
        surprises: Array = _in_hindsight(expected, games, tables.results) - expected
        self.network.climb(values, surprises[seated][:, None], rate)
        return surprises


def _in_hindsight(expected: Array, games: Array, results: Array) -> Array:
    """Each round's prospects as later rounds showed them, worked out backwards from the end of its game."""
    returns: Array = results[games]
    rounds_left = np.searchsorted(games, games, side="right") - 1 - np.arange(len(games))
    for left in range(1, rounds_left.max() + 1):
        now = np.flatnonzero(rounds_left == left)
        returns[now] = HINDSIGHT * returns[now + 1] + (1 - HINDSIGHT) * expected[now + 1]
    return returns
