"""The optimiser: Adam along the principal axes of recent gradients, as in SOAP (Vyas and others, 2024)."""

import numpy as np

from training.networks import Array


class Soap:
    """Changes `weights` in place. They are one layer's matrix, or a stack of such."""

    def __init__(self, weights: Array) -> None:
        self.weights, self._steps = weights, 0
        self._momentum, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._by_input = np.zeros_like(weights @ weights.mT)
        self._by_output = np.zeros_like(weights.mT @ weights)

    def climb(self, gradient: Array, rate: float) -> None:
        """Moves each weight by about `rate`, or by less where the gradient is noisy."""
        self._by_input += gradient @ gradient.mT - 0.02 * self._by_input
        self._by_output += gradient.mT @ gradient - 0.02 * self._by_output
        if self._steps % 10 == 0:
            self._axes = np.linalg.eigh(self._by_input)[1], np.linalg.eigh(self._by_output)[1]
        self._steps += 1
        left, right = self._axes
        self._momentum += 0.3 * (gradient - self._momentum)
        self._square += max(0.02, 1 / self._steps) * ((left.mT @ gradient @ right) ** 2 - self._square)
        step = left.mT @ self._momentum @ right / (np.sqrt(self._square) + 1e-6)
        self.weights += rate * (left @ step @ right.mT)
