"""Networks and positions for the tests of Cockroach Poker's training."""

import numpy as np

from training.cockroach.decisions import Pupil, Pupils
from training.cockroach.networks import RankNetworks
from training.cockroach.prospects import new_critic
from training.cockroach.table import deal, take, take_stock


def untrained(seed, sharpness=20):
    networks = RankNetworks()
    networks.randomise(np.random.default_rng(seed))
    return networks.flattened(kept=sharpness)


def pupil_of(weights):
    return Pupil(weights, np.zeros_like(weights))


def new_pupils():
    anchor, strategy, planner = (untrained(seed).matrices for seed in range(3))
    return Pupils(anchor, *map(pupil_of, (strategy, planner, new_critic(np.random.default_rng(3)))))


def mid_game(seed):
    """Seat 0 leads, and holds a card of rank 0, of which seat 1 has three face up."""
    random = np.random.default_rng(seed)
    table = deal(4, False, random)
    table.hands[:, 0] = 5, 1, 1, 1
    for _ in range(3):
        take(table, 1, 0)
    for card in np.flatnonzero(table.hands[0])[1:8]:
        take(table, random.integers(4), card)
    take_stock(table)
    table.path[:], table.claims[:] = range(4), random.integers(13, size=4)
    return table


def after_a_small_step(pupil):
    """Returns how far the gradient promises that its aim has grown."""
    size = 0.001 / np.linalg.norm(pupil.gradient)
    pupil.weights[:] += size * pupil.gradient
    return size * np.square(pupil.gradient).sum()
