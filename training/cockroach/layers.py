"""Networks on the few hundred rows of one round, in a form that Numba compiles to calls of BLAS.

Each row of features is a column here, and ends in a 1, which the biases multiply.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from training.networks import Array, Networks, layer_of

Values: TypeAlias = tuple[Array, Array, Array, Array]  # the inputs, the two hidden layers, and the scores


class Pupil(NamedTuple):
    """The arrays of a `Networks`, and the gradient for its next step."""

    weights: Array
    shapes: Array
    gradient: Array


def pupil_of(networks: Networks) -> Pupil:
    return Pupil(networks.weights, networks.shapes, np.zeros_like(networks.weights))


def new_inputs(features: int, columns: int) -> Array:
    inputs = np.zeros((features + 1, columns), np.float32)
    inputs[-1] = 1
    return inputs


def forward(pupil: Pupil, network: int, inputs: Array) -> Values:
    weights, shape = pupil.weights[network], pupil.shapes[network]
    first = _hidden(layer_of(weights, shape, 0), inputs)
    second = _hidden(layer_of(weights, shape, 1), first)
    return inputs, first, second, layer_of(weights, shape, 2).T @ second


def backward(pupil: Pupil, network: int, values: Values, slope: Array) -> Array:
    """Adds to the gradient, given the gain by each score. Returns that by each total of the first layer."""
    weights, shape = pupil.weights[network], pupil.shapes[network]
    for depth in (2, 1, 0):
        gradient = layer_of(pupil.gradient[network], shape, depth).ravel()
        more = (values[depth] @ slope.T).ravel()
        for place in range(len(more)):  # `+=` on the whole array would not be compiled to vector instructions
            gradient[place] += more[place]
        if depth:
            slope = layer_of(weights, shape, depth)[:-1] @ slope
            slope = (slope.ravel() * (values[depth][:-1].ravel() > 0)).reshape(slope.shape)
    return slope


def _hidden(layer: Array, inputs: Array) -> Array:
    values = np.empty((layer.shape[1] + 1, inputs.shape[1]), np.float32)
    totals = np.dot(layer.T, inputs, values[:-1]).ravel()
    np.fmax(totals, np.float32(0), totals)
    values[-1] = 1
    return values
