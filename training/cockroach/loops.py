"""The functions of `arrays.py` again, as loops, which Numba compiles to vector instructions."""

import numpy as np

from training.networks import Array


def rectify(totals: Array) -> Array:
    flat = totals.ravel()
    for place in range(len(flat)):
        flat[place] = max(flat[place], np.float32(0))
    return totals


def gate(slope: Array, values: Array) -> Array:
    gains, flat = slope.ravel(), values.ravel()
    for place in range(len(flat)):
        gains[place] *= np.float32(flat[place] > 0)
    return slope


def add(total: Array, more: Array) -> None:
    sums, flat = total.ravel(), more.ravel()
    for place in range(len(flat)):
        sums[place] += flat[place]


def pool(rows: Array, scale: float, by_set: Array) -> None:
    ranks = len(rows) // len(by_set)
    by_set.fill(0)
    for number in range(len(by_set)):
        total = by_set[number]
        for rank in range(ranks):
            row = rows[number * ranks + rank]
            for place in range(len(row)):
                total[place] += np.float32(scale) * row[place]


def share(by_set: Array, scale: float, rows: Array, least: float) -> None:
    ranks = len(rows) // len(by_set)
    for number in range(len(by_set)):
        shared = by_set[number]
        for rank in range(ranks):
            row = rows[number * ranks + rank]
            for place in range(len(row)):
                row[place] = max(row[place] + np.float32(scale) * shared[place], np.float32(least))
