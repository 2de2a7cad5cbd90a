"""What the networks do between their products of matrices. All work in place.

Numba makes slow code of these, so it is given those of `loops.py` instead.
"""

import numpy as np

from training.networks import Array

NO_LEAST = -1e30


def rectify(totals: Array) -> Array:
    np.maximum(totals, 0, out=totals)
    return totals


def gate(slope: Array, values: Array) -> Array:
    """From the gain by each value that `rectify` gave, to that by its total."""
    slope *= values > 0
    return slope


def add(total: Array, more: Array) -> None:
    total += more


def pool(rows: Array, scale: float, by_set: Array) -> None:
    """Puts the scaled sum of each set's rows in `by_set`."""
    sets = rows.reshape(len(by_set), -1, rows.shape[1])
    np.matmul(np.full(sets.shape[1], scale, np.float32), sets, out=by_set)


def share(by_set: Array, scale: float, rows: Array, least: float) -> None:
    """Adds each set's scaled row to all of its `rows`, and raises the sums to at least `least`."""
    sets = rows.reshape(len(by_set), -1, rows.shape[1])
    sets += scale * by_set[:, None]
    np.maximum(rows, least, out=rows)
