"""Towards a strategy of Cockroach Poker against which no seat gains by playing otherwise, and its best rival.

That rival is the planner. It plans a whole turn: it peeks for the sake of what it would do next, and sends a
card for the sake of its own claim. It also steers the game towards positions in which it expects to gain.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean

import numpy as np

from training.cockroach.decisions import Aims, Pupil, Pupils
from training.cockroach.model import GAME
from training.cockroach.networks import RankNetworks
from training.cockroach.prospects import new_critic
from training.cockroach.rooms import MIXED, PLANNER_ALWAYS, Company, Room, new_room
from training.game import Schedule
from training.journal import MOST_SEATS
from training.luck import Luck
from training.networks import Array
from training.regimes import STAGES, Report, run_stage
from training.soap import Soap

Play = Callable[[Room, Pupils, Aims, Luck], float]  # `play_and_learn`, perhaps compiled

CRITIC_FILE = GAME.learner_file.with_name("critic.npy")
THREADS, ROOMS, PLAYED = 2, 48, 24  # each thread has so many rooms, and a step has a round in so many of them
VARIED = 0.085  # the share of rounds in other rooms, which have other options and numbers of seats
VARIANTS = [(4, True)] * 3 + [(count, False) for count in (2, 3, 4, 4, 5)]  # the losing count, and if boxed
CAUTION, PULL, REVIVAL, PLANNER_MIXING = 0.4, 0.3, 0.5, 0.001  # see `Aims`. Revival is times the slips.
ANCHOR_LAG = 0.1  # divided by the rate of learning: about how many steps the anchor is the mean of
PLANNER_STEPS, NOVICE_STEPS = 4000, 100  # for how long a planner stays, and for how long it is not yet heeded
KEPT = 0.8  # a new planner's scores, as a share of the strategy's
LEAST_PLANNER_RATE, LEAST_CRITIC_RATE, CRITIC_PACE = 0.0006, 0.00006, 0.3
PLANNER_SCHEDULE = Schedule(3000, rate=(0.002, 0.0003), mixing=(0.003, 0.0002), memory=1 / 12)


class Floor:
    """The rooms of one thread."""

    def __init__(self, play: Play, company: Company, random: np.random.Generator) -> None:
        self._play, self._random = play, random
        self._usual = [new_room(4, 4, False, company, random) for _ in range(ROOMS)]
        sizes = range(GAME.least_seats, MOST_SEATS + 1)
        self._varied = [
            new_room(seats, *variant, company, random) for seats, variant in product(sizes, VARIANTS)
        ]

    def play(self, pupils: Pupils, aims: Aims, varied: float) -> float:
        gains = []
        for number in self._random.permutation(ROOMS)[:PLAYED]:
            room = self._usual[number]
            if self._random.random() < varied:
                room = self._varied[self._random.integers(len(self._varied))]
            gains.append(self._play(room, pupils, aims, self._random))
        return fmean(gains)


class Sparring:
    """A strategy, and the planner and the critic that learn beside it. It changes their weights in place."""

    def __init__(
        self, strategy: RankNetworks, critic: Array, company: Company, seed: int, play: Play
    ) -> None:
        self.strategy, self.planner, self._anchor = (
            strategy,
            strategy.flattened(KEPT),
            strategy.matrices.copy(),
        )
        self.gains: list[float] = []  # the planner's, at each step
        self._optimisers = Soap(strategy.matrices), Soap(self.planner.matrices), Soap(critic)
        self._floors = [Floor(play, company, random) for random in np.random.default_rng(seed).spawn(THREADS)]
        self._threads = ThreadPoolExecutor(THREADS)

    def learn(self, rate: float, slips: float) -> None:
        """One step of all three."""
        age = len(self.gains) % PLANNER_STEPS
        if age == 0:
            self.planner.weights[:] = self.strategy.flattened(KEPT).weights
        rates = rate, max(rate, LEAST_PLANNER_RATE), max(CRITIC_PACE * rate, LEAST_CRITIC_RATE)
        # A planner that learns no faster than the strategy is its prey, and no guide to its leaks.
        caution = CAUTION * (1 - rate / rates[1]) * (age >= NOVICE_STEPS)
        aims = Aims(slips, caution, PULL, REVIVAL * slips, PLANNER_MIXING)
        self._step(aims, VARIED, rates)
        self._anchor += (self.strategy.matrices - self._anchor) * rate / ANCHOR_LAG

    def plan(self, rate: float, mixing: float) -> None:
        """One step against the strategy as it stands."""
        self._step(Aims(mixing=mixing), varied=0, rates=(0, rate, CRITIC_PACE * rate))

    def _step(self, aims: Aims, varied: float, rates: tuple[float, float, float]) -> None:
        def play(floor: Floor) -> tuple[list[Array], float]:
            pupils = [Pupil(each.weights, np.zeros_like(each.weights)) for each in self._optimisers]
            gain = floor.play(Pupils(self._anchor, *pupils), aims, varied)
            return [pupil.gradient for pupil in pupils], gain

        by_floor, gains = zip(*self._threads.map(play, self._floors), strict=True)
        gradients = map(sum, zip(*by_floor, strict=True))
        list(self._threads.map(Soap.climb, self._optimisers, gradients, rates))
        self.gains.append(fmean(gains))


def find_equilibrium(steps: int, seed: int, report: Report, play: Play) -> tuple[RankNetworks, Array]:
    """Returns the strategy and its critic."""
    strategy, random = RankNetworks(), np.random.default_rng(seed)
    strategy.randomise(random)
    sparring = Sparring(strategy, critic := new_critic(random), MIXED, seed, play)
    for stage in range(STAGES):
        run_stage(strategy.weights, GAME.schedule._replace(steps=steps), stage, sparring.learn)
        gain = fmean(sparring.gains[-steps // STAGES :])
        report(f"Stage {stage + 1} of {STAGES}: in the mean position, the planner expects to gain {gain:.1%}")
    return strategy.without_habits(), critic


def find_planner(strategy: RankNetworks, critic: Array, steps: int, seed: int, play: Play) -> RankNetworks:
    """Against a finished strategy."""
    sparring = Sparring(strategy, critic.copy(), PLANNER_ALWAYS, seed, play)
    for stage in range(STAGES):
        run_stage(sparring.planner.weights, PLANNER_SCHEDULE._replace(steps=steps), stage, sparring.plan)
    return sparring.planner.without_habits()
