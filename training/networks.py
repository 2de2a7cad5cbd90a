"""Networks that can learn: two hidden layers, with all weights in one flat array."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from training.soap import Soap

Array: TypeAlias = NDArray[Any]
ListLike: TypeAlias = Any  # an Array that a bot's functions take as a Sequence, which to mypy it is not
Shape: TypeAlias = tuple[int, int, int, int]  # inputs, the two hidden layers, outputs


def layer_of(weights: Array, shape: Shape, depth: int) -> Array:
    """A view of one network's weights, with a row for each input and then a row of biases."""
    start = 0
    for before in range(depth):
        start += (shape[before] + 1) * shape[before + 1]
    return weights[start : start + (shape[depth] + 1) * shape[depth + 1]].reshape(-1, shape[depth + 1])


class Trainable:
    def __init__(self, shape: Shape, weights: Array) -> None:
        self.shape, self.weights = shape, weights
        self.layers = [layer_of(weights, shape, depth) for depth in range(3)]
        self._optimisers = [Soap(layer) for layer in self.layers]

    def randomise(self, random: np.random.Generator) -> None:
        for layer in self.layers:
            layer[:-1] = random.normal(0, (1.5 / len(layer)) ** 0.5, layer[:-1].shape)
        self.layers[-1] *= 0.05

    def forward(self, features: Array) -> list[Array]:
        """The values at every layer, for each row of features. The last are the scores."""
        values = [features]
        for layer in self.layers:
            totals = values[-1] @ layer[:-1]
            totals += layer[-1]
            values.append(totals if layer is self.layers[-1] else np.maximum(totals, 0, out=totals))
        return values

    def climb(self, values: list[Array], slope: Array, rate: float) -> None:
        """One step upwards. `values` are from `forward`, and `slope` is the gain by each score."""
        slope = slope.astype(np.float32)
        for depth, layer in reversed(list(enumerate(self.layers))):
            gradient = np.vstack([values[depth].T @ slope, np.ones(len(slope), np.float32) @ slope])
            if depth:
                slope = slope @ layer[:-1].T
                slope *= values[depth] > 0
            layer += rate * self._optimisers[depth].step(gradient)

    def step(self, gradient: Array, rate: float) -> None:
        """`gradient` is laid out as the weights are."""
        for depth, layer in enumerate(self.layers):
            layer += rate * self._optimisers[depth].step(layer_of(gradient, self.shape, depth))


class Networks:
    """A game's strategy: a network for each kind of decision, each in one row of `weights`."""

    def __init__(self, shapes: dict[str, Shape]) -> None:
        size = max(sum((a + 1) * b for a, b in pairwise(shape)) for shape in shapes.values())
        self.shapes = np.array(list(shapes.values()))
        self.weights = np.zeros((len(shapes), size), np.float32)
        self.named = {
            name: Trainable(shape, row)
            for (name, shape), row in zip(shapes.items(), self.weights, strict=True)
        }

    def copy(self) -> "Networks":
        twin = Networks({name: network.shape for name, network in self.named.items()})
        twin.weights[:] = self.weights
        return twin

    def flattened(self, kept: float = 0.5) -> "Networks":
        """A copy with odds nearer to even: each score is `kept` times what it was."""
        twin = self.copy()
        for network in twin.named.values():
            network.layers[-1] *= kept
        return twin

    def randomise(self, random: np.random.Generator) -> None:
        for network in self.named.values():
            network.randomise(random)

    def step(self, gradients: list[Array], rate: float) -> None:
        for network, gradient in zip(self.named.values(), np.sum(gradients, axis=0), strict=True):
            network.step(gradient, rate)

    def load(self, file: Path) -> None:
        for name, layers in json.loads(file.read_bytes()).items():
            for layer, neurons in zip(self.named[name].layers, layers, strict=True):
                layer[:] = np.array(neurons).T

    def save(self, file: Path) -> None:
        """In the form that `facedown.bots.network` reads."""
        rounded = {
            name: [layer.T.astype(float).round(3).tolist() for layer in network.layers]
            for name, network in self.named.items()
        }
        file.write_text(json.dumps(rounded, separators=(",", ":")).replace("],", "],\n") + "\n")


def exponent(scores: Array) -> Array:
    """Safe from overflow."""
    weights: Array = np.exp(np.fmin(np.fmax(scores, np.float32(-40)), np.float32(40)))
    return weights


def softmax(scores: Array, allowed: Array) -> Array:
    """Odds that add up to 1 in each row, or to 0 where nothing is allowed."""
    weights: Array = exponent(scores) * allowed
    weights /= weights.sum(axis=1, keepdims=True) + np.float32(1e-30)
    return weights


def score_one(weights: Array, shape: Array, features: Array, scratch: Array) -> Array:
    """As `Trainable.forward`, for one row within a compiled model. The result is a view of `scratch`."""
    values, start = features, 0
    for depth in range(3):
        inputs, outputs = shape[depth], shape[depth + 1]
        totals = scratch[depth]
        for output in range(outputs):
            totals[output] = weights[np.uint64(start + inputs * outputs + output)]
        for place in range(inputs):
            value = values[place]
            if value > 0 or depth == 0:
                for output in range(outputs):  # an unsigned index lets the compiler use vector instructions
                    totals[output] += value * weights[np.uint64(start + place * outputs + output)]
        values, start = totals, start + (inputs + 1) * outputs
    return values
