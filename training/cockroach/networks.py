"""The bot's networks, which score all ranks together, in a form that can learn."""

from pathlib import Path
from typing import Self

import numpy as np

from facedown.bots.cockroach.features import HABIT_FEATURES, STAGES
from facedown.bots.cockroach.network import LAYERS, OUTPUTS, WIDTH
from training.cockroach.layers import backward, forward
from training.cockroach.table import MOST_RANKS
from training.networks import Array, Networks, SlopeOf
from training.soap import Soap

NETWORK = (3 * LAYERS + 1, WIDTH, WIDTH)
AT_ONCE = 64 * MOST_RANKS  # so many rows stay in the processor's cache


class RankNetworks(Networks):
    def __init__(self) -> None:
        self.matrices = np.zeros((len(STAGES), 2, *NETWORK), np.float32)  # as `load_strategy` gives them
        self.weights = self.matrices.reshape(2 * len(STAGES), -1)
        self.shapes = np.tile([WIDTH] * (1 + LAYERS) + [OUTPUTS], (len(self.weights), 1))
        self._optimisers = [Soap(row.reshape(NETWORK)) for row in self.weights]

    def randomise(self, random: np.random.Generator) -> None:
        sizes = np.array([0.35, 0.5, 1] * LAYERS + [0.05])  # a summary is of many rows, so it starts smaller
        self.matrices[:] = random.normal(0, (1.2 / WIDTH) ** 0.5, self.matrices.shape) * sizes[:, None, None]

    def climb(self, network: int, features: Array, slope_of: SlopeOf, rate: float) -> None:
        """For the standard deck only."""
        optimiser, cuts = self._optimisers[network], range(AT_ONCE, len(features), AT_ONCE)
        parts = [forward(optimiser.weights, rows, MOST_RANKS) for rows in np.split(features, cuts)]
        slopes = slope_of(np.concatenate([values.scores for values in parts])).astype(np.float32)
        gradient = np.zeros_like(optimiser.weights)
        for values, slope in zip(parts, np.split(slopes, cuts), strict=True):
            backward(optimiser.weights, values, slope, gradient)
        optimiser.climb(gradient, rate)

    def flattened(self, kept: float = 0.5) -> Self:
        twin = type(self)()
        twin.matrices[:] = self.matrices
        twin.matrices[:, :, -1] *= kept
        return twin

    def without_habits(self) -> Self:
        """No seat has habits in self-play, so the weights of their features were never learnt."""
        twin = self.flattened(kept=1)
        twin.matrices[:, :, 0, HABIT_FEATURES] = twin.matrices[:, :, 2, HABIT_FEATURES] = 0
        return twin

    def load(self, file: Path) -> None:
        self.matrices[:] = np.load(file)

    def save(self, file: Path) -> None:
        np.save(file, self.matrices.astype(np.float16))
