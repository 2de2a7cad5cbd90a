"""The networks that hold the strong bot's strategy. `python -m training` makes them.

A network scores all ranks together, and treats them alike: each layer sees one rank's row, and a summary of
every rank's. So the odds of a card can depend on which other cards it might be taken for.
"""

from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float32]

# A network is a stack of square matrices: three for each layer, and one whose first rows give the scores.
WIDTH, LAYERS, OUTPUTS = 48, 3, 3
POOLING = 0.25  # a summary is made from the sum of the rows, times this


@cache
def load_strategy(file: Path) -> Matrix:
    """By stage, SEND or ANSWER, and matrix."""
    strategy: Matrix = np.load(file).astype(np.float32)
    return strategy


def scores_of(network: Matrix, rows: Matrix) -> Matrix:
    """`rows` ends in rank and feature, and the result in rank and output."""
    for summarise, spread, carry in network[:-1].reshape(LAYERS, 3, WIDTH, WIDTH):
        summary = np.maximum(POOLING * rows.sum(axis=-2, keepdims=True) @ summarise, 0)
        rows = np.maximum(rows @ carry + summary @ spread, 0)
    return rows @ network[-1, :OUTPUTS].T
