"""Policy gradients. A reward for entropy, and a pull towards the strategy's own recent mean (its anchor),
keep self-play from circling around an equilibrium.

A critic, which sees all cards, judges each seat's prospects at the start of every round. A decision is
credited with how its seat's prospects went on to change.
"""

import numpy as np

from training.game import Tables, TrainedGame
from training.journal import (
    ALLOWED,
    CHOSEN,
    DECISIONS,
    FIXED,
    LEARNING,
    MOST_SEATS,
    NETWORK,
    ROUND,
    ROUNDS,
    SEAT,
    SIZE,
    Journal,
)
from training.networks import Array, Networks, Shape

HINDSIGHT = 0.6  # the lambda of TD(lambda): how much later rounds count, next to the critic's judgement
ANCHOR_STEPS = 40  # about how many steps the anchor is the mean of


class Learner:
    def __init__(self, game: TrainedGame, networks: Networks, fixed: Networks, seed: int) -> None:
        self.game, self.networks, self.fixed = game, networks, fixed
        self.anchor = networks.copy()
        self.random = np.random.default_rng(seed)
        self.journal = game.journal(networks, fixed)
        self.critic = Networks({"critic": (game.position_features, 24, 16, 1)}).named["critic"]
        self.critic.randomise(self.random)

    def learn(self, tables: Tables, rate: float, entropy: float, pull: float = 0) -> None:
        """Plays the tables, and takes one step."""
        journal = self.journal
        journal.used[:] = 0
        journal.weights[LEARNING], journal.weights[FIXED] = self.networks.weights, self.fixed.weights
        self.game.run(tables, journal, self.random)
        surprises = self.game.sign * self._judge(tables, max(rate, 0.001))
        decisions = journal.decisions[: journal.used[DECISIONS]]
        first_rows = np.cumsum(decisions[:, SIZE]) - decisions[:, SIZE]
        for number, (name, network) in enumerate(self.networks.named.items()):
            if (its := decisions[:, NETWORK] == number).any():
                gains = surprises[decisions[its, ROUND], decisions[its, SEAT]]
                options = Options(journal, decisions[its], first_rows[its], network.shape)
                values = network.forward(options.features)
                logs = options.log_odds(values[-1])
                costs = entropy * logs
                if pull:
                    costs += pull * (
                        logs - options.log_odds(self.anchor.named[name].forward(options.features)[-1])
                    )
                network.climb(values, options.slope(np.exp(logs), gains, costs), rate)
        self.anchor.weights += (self.networks.weights - self.anchor.weights) / ANCHOR_STEPS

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


class Options:
    """The options of many decisions of one network, end to end."""

    def __init__(self, journal: Journal, decisions: Array, first_rows: Array, shape: Shape) -> None:
        sizes, self.outputs = decisions[:, SIZE], shape[-1]
        rows = np.arange(sizes.sum()) + np.repeat(first_rows - (np.cumsum(sizes) - sizes), sizes)
        self.features = journal.rows[rows, : shape[0]]
        self.counts = sizes * self.outputs
        self.starts = np.cumsum(self.counts) - self.counts
        self.chosen = self.starts + decisions[:, CHOSEN]
        self.allowed = (
            np.repeat(decisions[:, ALLOWED], sizes)[:, None] >> np.arange(self.outputs) & 1
        ).ravel()

    def log_odds(self, scores: Array) -> Array:
        scores = np.where(self.allowed, scores.ravel(), np.float32(-1e4))
        scores = np.maximum(scores - self._by_decision(np.maximum, scores), -30)
        logs: Array = scores - np.log(self._by_decision(np.add, np.exp(scores)))
        return logs

    def slope(self, odds: Array, gains: Array, costs: Array) -> Array:
        """By each score. `gains` are of the chosen options, and `costs` of all."""
        costs = costs - self._by_decision(np.add, odds * costs)
        slope: Array = -odds * (np.repeat(gains, self.counts) + costs)
        slope[self.chosen] += gains
        return slope.reshape(-1, self.outputs)

    def _by_decision(self, operation: np.ufunc, values: Array) -> Array:
        """Reduces each decision's values to one, which every option of it is given."""
        return np.repeat(operation.reduceat(values, self.starts), self.counts)
