"""What training needs of a game's networks, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
ListLike: TypeAlias = Any  # an Array that a bot's functions take as a Sequence, which to mypy it is not
SlopeOf: TypeAlias = Callable[[Array], Array]  # from scores, by row and output, to the gain by each


class Networks(ABC):
    """A game's strategy: a network for each kind of decision."""

    weights: Array  # a flat row for each network
    shapes: Array  # for each: the widths of its inputs, of its hidden layers, and of its outputs

    @abstractmethod
    def randomise(self, random: np.random.Generator) -> None: ...

    @abstractmethod
    def climb(self, network: int, features: Array, slope_of: SlopeOf, rate: float) -> None:
        """Scores the rows of features, and takes one step upwards."""

    @abstractmethod
    def flattened(self, kept: float = 0.5) -> Self:
        """A copy with odds nearer to even: each score is `kept` times what it was."""

    @abstractmethod
    def load(self, file: Path) -> None: ...

    @abstractmethod
    def save(self, file: Path) -> None:
        """In the form that the bot reads."""


def softmax(scores: Array, allowed: Array) -> Array:
    """Odds that add up to 1 in each row, or to 0 where nothing is allowed."""
    weights: Array = np.exp(np.clip(scores, -40, 40)) * allowed
    weights /= weights.sum(axis=1, keepdims=True) + np.float32(1e-30)
    return weights
