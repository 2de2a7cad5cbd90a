"""Policy gradients: a decision is credited with how its seat's prospects went on to change.

A reward for entropy keeps the moves mixed.
"""

import numpy as np

from training.critic import Critic
from training.game import Tables, TrainedGame
from training.journal import CHOSEN, DECISIONS, FIXED, LEARNING, NETWORK, ROUND, SEAT, SIZE, Journal
from training.networks import Array, Networks, Shape


class Learner:
    def __init__(self, game: TrainedGame, networks: Networks, fixed: Networks, seed: int) -> None:
        self.game, self.networks, self.fixed = game, networks, fixed
        self.random = np.random.default_rng(seed)
        self.journal = game.journal(networks, fixed)
        self.critic = Critic((game.position_features, 24, 16, 1), self.random)

    def learn(self, tables: Tables, rate: float, entropy: float) -> None:
        """Plays the tables, and takes one step."""
        journal = self.journal
        journal.used[:] = 0
        journal.weights[LEARNING], journal.weights[FIXED] = self.networks.weights, self.fixed.weights
        self.game.run(tables, journal, self.random)
        surprises = self.game.sign * self.critic.learn(tables, journal, max(rate, 0.001))
        decisions = journal.decisions[: journal.used[DECISIONS]]
        first_rows = np.cumsum(decisions[:, SIZE]) - decisions[:, SIZE]
        for number, network in enumerate(self.networks.named.values()):
            if (its := decisions[:, NETWORK] == number).any():
                gains = surprises[decisions[its, ROUND], decisions[its, SEAT]]
                options = Options(journal, decisions[its], first_rows[its], network.shape)
                values = network.forward(options.features)
                logs = options.log_odds(values[-1])
                network.climb(values, options.slope(np.exp(logs), gains, entropy * logs), rate)


class Options:
    """The options of many decisions of one network, end to end."""

    def __init__(self, journal: Journal, decisions: Array, first_rows: Array, shape: Shape) -> None:
        sizes, self.outputs = decisions[:, SIZE], shape[-1]
        rows = np.arange(sizes.sum()) + np.repeat(first_rows - (np.cumsum(sizes) - sizes), sizes)
        self.features = journal.rows[rows, : shape[0]]
        self.counts = sizes * self.outputs
        self.starts = np.cumsum(self.counts) - self.counts
        self.chosen = self.starts + decisions[:, CHOSEN]
        self.allowed = (journal.allowed[rows, None] >> np.arange(self.outputs) & 1).ravel()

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
