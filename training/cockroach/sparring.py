"""A strategy of Cockroach Poker, with the planner and the critic that learn beside it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from training.cockroach.decisions import Aims, Pupil, Pupils
from training.cockroach.model import GAME
from training.cockroach.networks import RankNetworks
from training.cockroach.rooms import Company, Room, new_room
from training.journal import MOST_SEATS
from training.luck import Luck
from training.networks import Array
from training.soap import Soap

Play = Callable[[Room, Pupils, Aims, Luck], float]  # `play_and_learn`, perhaps compiled

THREADS, ROOMS, PLAYED = 2, 48, 24  # each thread has so many rooms, and a step has a round in so many of them
VARIANTS = [(4, True)] * 3 + [(count, False) for count in (2, 3, 4, 4, 5)]  # the losing count, and if boxed
ANCHOR_LAG = 0.1  # divided by the rate of learning: about how many steps the anchor is the mean of
KEPT = 0.8  # a new planner's scores, as a share of the strategy's


class Rates(NamedTuple):
    """Of learning."""

    strategy: float
    planner: float
    critic: float


class Floor:
    """The rooms of one thread."""

    def __init__(self, play: Play, company: Company, random: np.random.Generator) -> None:
        self._play, self._company, self._random = play, company, random
        self._usual = [new_room(4, 4, False, company, random) for _ in range(ROOMS)]
        sizes = range(GAME.least_seats, MOST_SEATS + 1)
        self._varied = [
            new_room(seats, *variant, company, random) for seats, variant in product(sizes, VARIANTS)
        ]

    def play(self, pupils: Pupils, aims: Aims) -> float:
        gains = []
        for number in self._random.permutation(ROOMS)[:PLAYED]:
            room = self._usual[number]
            if self._random.random() < self._company.varied:
                room = self._varied[self._random.integers(len(self._varied))]
            gains.append(self._play(room, pupils, aims, self._random))
        return fmean(gains)


class Sparring:
    """It changes the weights of the strategy and the critic in place."""

    def __init__(
        self, strategy: RankNetworks, critic: Array, company: Company, seed: int, play: Play
    ) -> None:
        self.strategy, self.planner, self.critic = strategy, strategy.flattened(KEPT), critic
        self.gains: list[float] = []  # the planner's, at each step
        self._anchor = strategy.matrices.copy()
        self._optimisers = Soap(strategy.matrices), Soap(self.planner.matrices), Soap(critic)
        self._floors = [Floor(play, company, random) for random in np.random.default_rng(seed).spawn(THREADS)]
        self._threads = ThreadPoolExecutor(THREADS)

    def renew_planner(self) -> None:
        self.planner.weights[:] = self.strategy.flattened(KEPT).weights

    def step(self, aims: Aims, rates: Rates) -> None:
        def play(floor: Floor) -> tuple[list[Array], float]:
            pupils = [Pupil(each.weights, np.zeros_like(each.weights)) for each in self._optimisers]
            gain = floor.play(Pupils(self._anchor, *pupils), aims)
            return [pupil.gradient for pupil in pupils], gain

        by_floor, gains = zip(*self._threads.map(play, self._floors), strict=True)
        gradients = map(sum, zip(*by_floor, strict=True))
        list(self._threads.map(Soap.climb, self._optimisers, gradients, rates))
        self._anchor += (self.strategy.matrices - self._anchor) * rates.strategy / ANCHOR_LAG
        self.gains.append(fmean(gains))
