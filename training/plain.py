"""Plain networks, which score each row of features by itself, through two hidden layers."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from training.networks import Array, Networks, SlopeOf
from training.soap import Soap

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
            self._optimisers[depth].climb(gradient, rate)


class PlainNetworks(Networks):
    def __init__(self, shapes: dict[str, Shape]) -> None:
        size = max(sum((a + 1) * b for a, b in pairwise(shape)) for shape in shapes.values())
        self.shapes = np.array(list(shapes.values()))
        self.weights = np.zeros((len(shapes), size), np.float32)
        self.named = dict(zip(shapes, map(Trainable, shapes.values(), self.weights), strict=True))

    def randomise(self, random: np.random.Generator) -> None:
        for network in self.named.values():
            network.randomise(random)

    def climb(self, network: int, features: Array, slope_of: SlopeOf, rate: float) -> None:
        trainable = list(self.named.values())[network]
        values = trainable.forward(features)
        trainable.climb(values, slope_of(values[-1]), rate)

    def flattened(self, kept: float = 0.5) -> Self:
        twin = type(self)({name: network.shape for name, network in self.named.items()})
        twin.weights[:] = self.weights
        for network in twin.named.values():
            network.layers[-1] *= kept
        return twin

    def load(self, file: Path) -> None:
        for name, layers in json.loads(file.read_bytes()).items():
            for layer, neurons in zip(self.named[name].layers, layers, strict=True):
                layer[:] = np.array(neurons).T

    def save(self, file: Path) -> None:
        rounded = {
            name: [layer.T.astype(float).round(3).tolist() for layer in network.layers]
            for name, network in self.named.items()
        }
        file.write_text(json.dumps(rounded, separators=(",", ":")).replace("],", "],\n") + "\n")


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
