"""Policy gradients with a reward for entropy, which keeps self-play from circling around an equilibrium.

A critic, which sees all cards, judges each seat's prospects at the start of every round. A decision is
credited with how its seat's prospects went on to change.
"""

import numpy as np

from training.game import Tables, TrainedGame
from training.journal import (
    ALLOWED,
    CHOSEN,
    DECISIONS,
    LEARNING,
    MOST_SEATS,
    NETWORK,
    ROUND,
    ROUNDS,
    SEAT,
    SIZE,
    Journal,
)
from training.networks import Array, Networks, Trainable

HINDSIGHT = 0.6  # the lambda of TD(lambda): how much later rounds count, next to the critic's judgement


class Learner:
    def __init__(self, game: TrainedGame, networks: Networks, fixed: Networks, seed: int) -> None:
        self.game, self.networks = game, networks
        self.random = np.random.default_rng(seed)
        self.journal = game.journal(networks, fixed)
        self.critic = Networks({"critic": (game.position_features, 24, 16, 1)}).named["critic"]
        self.critic.randomise(self.random)

    def learn(self, tables: Tables, rate: float, entropy: float) -> None:
        """Plays the tables, and takes one step."""
        journal = self.journal
        journal.used[:] = 0
        journal.weights[LEARNING] = self.networks.weights
        self.game.run(tables, journal, self.random)
        surprises = self.game.sign * self._judge(tables, max(rate, 0.001))
        decisions = journal.decisions[: journal.used[DECISIONS]]
        first_rows = np.cumsum(decisions[:, SIZE]) - decisions[:, SIZE]
        for number, network in enumerate(self.networks.named.values()):
            if (its := decisions[:, NETWORK] == number).any():
                gains = surprises[decisions[its, ROUND], decisions[its, SEAT]]
                _reinforce(network, journal, decisions[its], first_rows[its], gains, rate, entropy)

    def _judge(self, tables: Tables, rate: float) -> Array:
        """Teaches the critic. Returns, by round and seat, how far the result exceeded what it expected."""
        rounds = self.journal.used[ROUNDS]
        games = self.journal.games[:rounds]
        seated = np.arange(MOST_SEATS) < tables.seats[games, None]
        values = self.critic.forward(self.journal.positions[:rounds][seated])
        scores = np.full(seated.shape, -np.inf)
        scores[seated] = values[-1][:, 0]
        expected = np.exp(scores - scores.max(axis=1, keepdims=True))
        expected /= expected.sum(axis=1, keepdims=True)
        surprises: Array = _in_hindsight(expected, games, tables.results) - expected
        self.critic.climb(values, surprises[seated][:, None], rate)
        return surprises


def _in_hindsight(expected: Array, games: Array, results: Array) -> Array:
    """Each round's prospects as later rounds showed them, worked out backwards from the end of its game."""
    rounds_left = np.searchsorted(games, games, side="right") - 1 - np.arange(len(games))
    returns: Array = results[games]
    for left in range(1, rounds_left.max() + 1):
        now = np.flatnonzero(rounds_left == left)
        returns[now] = HINDSIGHT * returns[now + 1] + (1 - HINDSIGHT) * expected[now + 1]
    return returns


def _reinforce(
    network: Trainable,
    journal: Journal,
    decisions: Array,
    first_rows: Array,
    gains: Array,
    rate: float,
    entropy: float,
) -> None:
    sizes, outputs = decisions[:, SIZE], network.shape[-1]
    rows = np.arange(sizes.sum()) + np.repeat(first_rows - (np.cumsum(sizes) - sizes), sizes)
    values = network.forward(journal.rows[rows, : network.shape[0]])

    # From here on, the options of all decisions lie end to end.
    counts = sizes * outputs
    starts = np.cumsum(counts) - counts
    allowed = (np.repeat(decisions[:, ALLOWED], sizes)[:, None] >> np.arange(outputs) & 1).ravel()
    scores = np.where(allowed, values[-1].ravel(), np.float32(-1e4))
    scores = np.maximum(scores - np.repeat(np.maximum.reduceat(scores, starts), counts), -30)
    logs = scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), counts)
    odds = np.exp(logs)
    mean_log = np.repeat(np.add.reduceat(odds * logs, starts), counts)
    slope = -odds * (np.repeat(gains, counts) + entropy * (logs - mean_log))
    slope[starts + decisions[:, CHOSEN]] += gains
    network.climb(values, slope.reshape(-1, outputs), rate)
