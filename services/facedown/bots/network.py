"""The small neural networks that hold the strong bots' strategies. `python -m training` makes them."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp
from operator import mul
from pathlib import Path
from random import Random
from typing import TypeAlias

RARE = 0.03  # an option that is less likely than this, next to the likeliest, is never taken


@dataclass(frozen=True, slots=True)
class Network:
    """Each layer is a list of neurons: a weight for each input, and then a bias. Hidden layers use ReLU."""

    layers: Sequence[Sequence[Sequence[float]]]

    def scores(self, features: Sequence[float]) -> list[float]:
        values = [*features, 1.0]
        for layer in self.layers[:-1]:
            values = [total if (total := sum(map(mul, neuron, values))) > 0 else 0.0 for neuron in layer]
            values.append(1.0)
        return [sum(map(mul, neuron, values)) for neuron in self.layers[-1]]

    def pick_output(self, features: Sequence[float], allowed: Collection[int], random: Random) -> int:
        """One of the allowed outputs, at random by the softmax of their scores."""
        scores = self.scores(features)
        return _softmax_pick({output: scores[output] for output in allowed}, random)

    def pick_candidate(self, candidates: Mapping[int, Sequence[float]], random: Random) -> int:
        """For a network with one output: one of the candidates, each scored by its own features."""
        rows = {candidate: tuple(features) for candidate, features in candidates.items()}
        scores = {row: self.scores(row)[0] for row in set(rows.values())}
        return _softmax_pick({candidate: scores[row] for candidate, row in rows.items()}, random)


# A network for each kind of decision in a game.
Strategy: TypeAlias = Mapping[str, Network]


@cache
def load_strategy(file: Path) -> Strategy:
    return {decision: Network(layers) for decision, layers in json.loads(file.read_bytes()).items()}


def _softmax_pick(scores: Mapping[int, float], random: Random) -> int:
    top = max(scores.values())
    weights = [exp(score - top) for score in scores.values()]
    return random.choices(list(scores), [weight * (weight >= RARE) for weight in weights])[0]
