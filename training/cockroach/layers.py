"""The bot's `scores_of` and its gradient, in a form that Numba compiles to BLAS and vector instructions.

A set is the rows of all ranks, for one sender and receiver. Arrays hold many sets, end to end.
"""

from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.network import LAYERS, OUTPUTS, POOLING, WIDTH
from training.cockroach.arrays import NO_LEAST, add, gate, pool, rectify, share
from training.networks import Array


class Values(NamedTuple):
    """What `forward` worked out. All but the first and last are by layer."""

    inputs: Array
    pooled: Array
    summaries: Array
    hidden: Array
    scores: Array  # by row and output


def forward(network: Array, inputs: Array, ranks: int) -> Values:
    pooled = np.empty((LAYERS, len(inputs) // ranks, WIDTH), np.float32)
    summaries, hidden = np.empty_like(pooled), np.empty((LAYERS, len(inputs), WIDTH), np.float32)
    rows = inputs
    for layer in range(LAYERS):
        summarise, spread, carry = network[3 * layer], network[3 * layer + 1], network[3 * layer + 2]
        pool(rows, POOLING, pooled[layer])
        rectify(np.dot(pooled[layer], summarise, summaries[layer]))
        rows = np.dot(rows, carry, hidden[layer])
        share(summaries[layer] @ spread, 1.0, rows, 0.0)
    return Values(inputs, pooled, summaries, hidden, rows @ network[-1, :OUTPUTS].T)


def backward(network: Array, values: Values, slope: Array, gradient: Array) -> None:
    """Adds to the gradient, given the gain by each score."""
    add(gradient[-1, :OUTPUTS], slope.T @ values.hidden[-1])
    slope, by_set = slope @ network[-1, :OUTPUTS], np.empty_like(values.pooled[0])
    for layer in range(LAYERS - 1, -1, -1):
        summarise, spread, carry = 3 * layer, 3 * layer + 1, 3 * layer + 2
        pool(gate(slope, values.hidden[layer]), 1.0, by_set)
        by_summary = gate(by_set @ network[spread].T, values.summaries[layer])
        add(gradient[summarise], values.pooled[layer].T @ by_summary)
        add(gradient[spread], values.summaries[layer].T @ by_set)
        add(gradient[carry], (values.hidden[layer - 1] if layer else values.inputs).T @ slope)
        if layer:
            slope = slope @ network[carry].T
            share(by_summary @ network[summarise].T, POOLING, slope, NO_LEAST)
