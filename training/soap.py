"""From a gradient to a step of about unit size, for one layer of a network."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class Soap:
    """Adam along the principal axes of recent gradients, as in SOAP (Vyas and others, 2024)."""

    def __init__(self, layer: Matrix) -> None:
        self._momentum, self._square, self._steps = np.zeros_like(layer), np.zeros_like(layer), 0
        self._by_input, self._by_output = (np.zeros((size, size), np.float32) for size in layer.shape)

    def step(self, gradient: Matrix) -> Matrix:
        self._by_input += gradient @ gradient.T - 0.02 * self._by_input
        self._by_output += gradient.T @ gradient - 0.02 * self._by_output
        if self._steps % 10 == 0:
            self._axes = np.linalg.eigh(self._by_input)[1], np.linalg.eigh(self._by_output)[1]
        self._steps += 1
        left, right = self._axes
        self._momentum += 0.3 * (gradient - self._momentum)
        self._square += max(0.02, 1 / self._steps) * ((left.T @ gradient @ right) ** 2 - self._square)
        step: Matrix = left @ (left.T @ self._momentum @ right / (np.sqrt(self._square) + 1e-6)) @ right.T
        return step
