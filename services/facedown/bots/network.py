"""The small networks that hold a strategy of Cosmic Poker, and how both games draw a move by its score."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import dist, exp, hypot
from pathlib import Path
from random import Random
from typing import TypeAlias, TypeVar

Option = TypeVar("Option")


class Network:
    """Each layer is a list of neurons: a weight for each input, and then a bias. Hidden layers use ReLU."""

    def __init__(self, layers: Sequence[Sequence[Sequence[float]]]) -> None:
        self._layers = [[(tuple(neuron), hypot(*neuron) ** 2) for neuron in layer] for layer in layers]

    def scores(self, features: Sequence[float]) -> list[float]:
        """Dot products come from the law of cosines: `dist` is four times as quick as a sum of products."""
        values = tuple(features)
        for layer in self._layers:
            values += (1.0,)
            square = hypot(*values) ** 2
            totals = [(square + own - dist(values, neuron) ** 2) / 2 for neuron, own in layer]
            values = tuple([total if total > 0 else 0.0 for total in totals])
        return totals


# A network for each kind of decision in a game.
Strategy: TypeAlias = Mapping[str, Network]


@cache
def load_strategy(file: Path) -> Strategy:
    return {decision: Network(layers) for decision, layers in json.loads(file.read_bytes()).items()}


def softmax_pick(scores: Mapping[Option, float], random: Random, rare: float = 0) -> Option:
    """An option that is less likely than `rare`, next to the likeliest, is never taken."""
    top = max(scores.values())
    weights = [exp(score - top) for score in scores.values()]
    return random.choices(list(scores), [weight * (weight >= rare) for weight in weights])[0]
