"""The critic of self-play, which sees all cards and judges every way in which a round could end.

One network turns each rank of a seat's position into a few numbers. A second scores the seat from their sum,
and a softmax of the scores gives each seat's chance of losing the game. It knows of no drawn games.
"""

import numpy as np

from training.cockroach.endings import RANK_FEATURES, SEAT_FEATURES, Endings
from training.cockroach.table import MOST_RANKS
from training.critic import HINDSIGHT, backwards
from training.journal import MOST_SEATS
from training.networks import Array, Networks, softmax
from training.optimisers import Soap

SUMS = 12
SHAPES = {"rank": (RANK_FEATURES, 24, 16, SUMS), "seat": (SUMS + SEAT_FEATURES, 24, 16, 1)}
TAKES = np.eye(MOST_SEATS, dtype=bool)  # by taker and seat


class Prospects:
    def __init__(self, random: np.random.Generator) -> None:
        networks = Networks(SHAPES, Soap)
        networks.randomise(random)
        self._of_rank, self._of_seat = networks.named.values()

    def judge(self, endings: Endings) -> Array:
        """By round, card, taker and seat: minus the chance that the seat then loses."""
        rounds, cards, _, seats = endings.possible.nonzero()
        before = self._of_rank.forward(endings.before.reshape(-1, RANK_FEATURES))[-1]
        before = before.reshape(-1, MOST_SEATS, MOST_RANKS, SUMS)
        other_ranks = (before.sum(axis=2, keepdims=True) - before)[rounds, seats, cards]
        sums = other_ranks + self._of_rank.forward(endings.of_rank[endings.possible])[-1]
        features = np.hstack([sums, endings.of_seat[endings.possible]])
        scores = np.zeros(endings.possible.shape, np.float32)
        scores[endings.possible] = self._of_seat.forward(features)[-1][:, 0]
        prospects: Array = -softmax(scores, endings.possible, axis=3) - (endings.loses[..., None] & TAKES)
        return prospects

    def learn(self, endings: Endings, prospects: Array, expected: Array, rate: float) -> None:
        """Judges each real ending by the mean prospects of the next round, and by how later rounds went.

        `prospects` are from `judge`. `expected` is, by round and seat, their mean over the round's luck.
        """
        each = np.arange(len(endings.game))
        real = each, endings.card, endings.taker
        surprises = np.zeros_like(expected)
        for now in backwards(endings.game):
            judged = prospects[now, endings.card[now], endings.taker[now]]
            surprises[now] = expected[now + 1] - judged + HINDSIGHT * surprises[now + 1]

        ranks, seated = endings.before.copy(), endings.possible[real]
        ranks[each, :, endings.card] = endings.of_rank[real]
        of_ranks = self._of_rank.forward(ranks[seated].reshape(-1, RANK_FEATURES))
        sums = of_ranks[-1].reshape(-1, MOST_RANKS, SUMS).sum(axis=1)
        of_seats = self._of_seat.forward(np.hstack([sums, endings.of_seat[real][seated]]))
        by_totals = self._of_seat.climb(of_seats, -surprises[seated][:, None], rate)
        by_sums = by_totals @ self._of_seat.layers[0][:SUMS].T
        self._of_rank.climb(of_ranks, by_sums.repeat(MOST_RANKS, axis=0), rate)
