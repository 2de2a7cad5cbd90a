"""Towards a strategy of Cockroach Poker against which no seat gains by playing otherwise, and its best rival.

That rival is the planner. It plans a whole turn: it peeks for the sake of what it would do next, and sends a
card for the sake of its own claim.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import numpy as np

from facedown.bots.cockroach.features import HABIT_FEATURES
from training.cockroach import prospects
from training.cockroach.decisions import Aims, Pupils
from training.cockroach.guest import Guest, guest_of
from training.cockroach.layers import pupil_of
from training.cockroach.model import GAME
from training.game import Schedule
from training.journal import MOST_SEATS
from training.luck import Luck
from training.networks import Networks
from training.regimes import STAGES, Report, run_stage

Play = Callable[[int, int, bool, Guest, Pupils, Aims, Luck], float]  # `play_and_learn`, perhaps compiled

THREADS, GAMES = 2, 12  # a step has this many games in each thread
VARIED = 0.12  # the share of games with other options and numbers of seats
CAUTION, PULL, REVIVAL, PLANNER_MIXING = 0.3, 0.3, 0.5, 0.003  # see `Aims`. Revival is times the slips.
ANCHOR_LAG = 0.3  # divided by the rate of learning: about how many steps the anchor is the mean of
PLANNER_STEPS, NOVICE_STEPS = 2000, 100  # for how long a planner stays, and for how long it is not yet heeded
LEAST_PLANNER_RATE, LEAST_CRITIC_RATE = 0.004, 0.0002


class Sparring:
    """A strategy, and the planner and the critic that learn beside it."""

    def __init__(self, strategy: Networks, seed: int, play: Play) -> None:
        self.strategy, self.anchor, self.planner = strategy, strategy.copy(), strategy.flattened()
        self.critic = Networks(prospects.SHAPES)
        self.gains: list[float] = []  # the planner's, at each step
        random = np.random.default_rng(seed)
        self.critic.randomise(random)
        self._play, self._randoms, self._threads = play, random.spawn(THREADS), ThreadPoolExecutor(THREADS)

    def learn(self, rate: float, slips: float) -> None:
        """One step of all three."""
        age = len(self.gains) % PLANNER_STEPS
        if age == 0:
            self.planner = self.strategy.flattened()
        aims = Aims(slips, CAUTION * (age >= NOVICE_STEPS), PULL, REVIVAL * slips, PLANNER_MIXING)
        batches = self._batches(aims, VARIED)
        self.strategy.step([each.strategy.gradient for each in batches], rate)
        self.planner.step([each.planner.gradient for each in batches], max(rate, LEAST_PLANNER_RATE))
        self.critic.step([each.critic.gradient for each in batches], max(rate / 5, LEAST_CRITIC_RATE))
        self.anchor.weights += (self.strategy.weights - self.anchor.weights) * rate / ANCHOR_LAG

    def plan(self, rate: float, mixing: float) -> None:
        """One step against the strategy as it stands, in games where the planner has a seat."""
        batches = self._batches(Aims(mixing=mixing), varied=0, rival=self.planner)
        self.planner.step([each.planner.gradient for each in batches], rate)
        self.critic.step([each.critic.gradient for each in batches], 2 * LEAST_CRITIC_RATE)

    def teach_critic(self, steps: int) -> None:
        for step in range(steps):
            batches = self._batches(Aims(), varied=0)
            self.critic.step([each.critic.gradient for each in batches], 0.01 * 0.05 ** (step / steps))

    def _batches(self, aims: Aims, varied: float, rival: Networks | None = None) -> list[Pupils]:
        def play(random: np.random.Generator) -> tuple[Pupils, float]:
            pupils = Pupils(*map(pupil_of, (self.strategy, self.anchor, self.planner, self.critic)))
            varies = random.random() < varied
            seats = int(random.integers(GAME.least_seats, MOST_SEATS + 1)) if varies else 4
            guest = guest_of(rival, self.strategy)
            return pupils, self._play(GAMES, seats, varies, guest, pupils, aims, random)

        batches, gains = zip(*self._threads.map(play, self._randoms), strict=True)
        self.gains.append(fmean(gains))
        return list(batches)


def find_equilibrium(steps: int, seed: int, report: Report, play: Play) -> Networks:
    strategy = Networks(GAME.shapes)
    strategy.randomise(np.random.default_rng(seed))
    sparring = Sparring(strategy, seed, play)
    for stage in range(STAGES):
        run_stage(strategy, GAME.schedule._replace(steps=steps), stage, sparring.learn)
        gain = fmean(sparring.gains[-steps // STAGES :])
        report(f"Stage {stage + 1} of {STAGES}: the planner gains {gain:.1%}")
    return _without_habits(strategy)


def find_planner(strategy: Networks, steps: int, seed: int, play: Play) -> Networks:
    """Against a finished strategy, and after half as many steps for a new critic alone."""
    sparring = Sparring(strategy, seed, play)
    sparring.teach_critic(steps // 2)
    sparring.planner = strategy.flattened(kept=0.85)
    schedule = Schedule(steps, rate=(0.004, 0.001), mixing=(0.005, 0.0002))
    for stage in range(STAGES):
        run_stage(sparring.planner, schedule, stage, sparring.plan)
    return _without_habits(sparring.planner)


def _without_habits(networks: Networks) -> Networks:
    """No seat has habits in self-play, so the weights of their features were never learnt."""
    for network in networks.named.values():
        network.layers[0][:HABIT_FEATURES] = 0
    return networks
