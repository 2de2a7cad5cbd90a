"""Towards a strategy of Cockroach Poker against which no seat gains by playing otherwise, and its best rival.

That rival is the planner. It plans a whole turn: it peeks for the sake of what it would do next, and sends a
card for the sake of its own claim. It also steers the game towards positions in which it expects to gain.
"""

from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from training.cockroach.decisions import Aims
from training.cockroach.model import GAME
from training.cockroach.networks import RankNetworks
from training.cockroach.prospects import new_critic
from training.cockroach.rooms import MIXED, PLANNER_ALWAYS, PLANNER_MOSTLY, Company
from training.cockroach.sparring import Play, Rates, Sparring
from training.game import Schedule
from training.networks import Array
from training.regimes import STAGES, Report, run_stage

CRITIC_FILE = GAME.learner_file.with_name("critic.npy")
CAUTION, PULL, REVIVAL, PLANNER_MIXING = 0.4, 0.3, 0.5, 0.001  # see `Aims`. Revival is times the slips.
PLANNER_STEPS, NOVICE_STEPS = 4000, 100  # for how long a planner stays, and for how long it is not yet heeded
LEAST_PLANNER_RATE, LEAST_CRITIC_RATE, CRITIC_PACE = 0.0006, 0.00006, 0.3
PLANNER_SCHEDULE = Schedule(1500, rate=(0.0005, 0.00015), mixing=(0.0004, 0.0001), memory=1 / 8)

HARDENING_STEPS = 7000
HARDENING_AIMS = Aims(slips=0.002, caution=0.5, pull=0.2, revival=0.001, mixing=0.0004, leash=0.03)
HARDENING_FIRST_RATES = Rates(strategy=0.00025, planner=0.0008, critic=0.00015)
HARDENING_LAST_RATES = Rates(strategy=0.00004, planner=0.00028, critic=0.000075)


class Sparred(NamedTuple):
    """What one run of training leaves to the next."""

    strategy: RankNetworks
    planner: RankNetworks
    critic: Array


def find_equilibrium(steps: int, seed: int, report: Report, play: Play) -> Sparred:
    strategy, random = RankNetworks(), np.random.default_rng(seed)
    strategy.randomise(random)
    sparring = Sparring(strategy, new_critic(random), MIXED, seed, play)
    for stage in range(STAGES):
        run_stage(strategy.weights, GAME.schedule._replace(steps=steps), stage, partial(learn, sparring))
        report(_progress(sparring, stage, steps))
    return Sparred(strategy.without_habits(), sparring.planner.without_habits(), sparring.critic)


def learn(sparring: Sparring, rate: float, slips: float) -> None:
    """One step of self-play."""
    age = len(sparring.gains) % PLANNER_STEPS
    if age == 0:
        sparring.renew_planner()
    rates = Rates(rate, max(rate, LEAST_PLANNER_RATE), max(CRITIC_PACE * rate, LEAST_CRITIC_RATE))
    # A planner that learns no faster than the strategy is its prey, and no guide to its leaks.
    caution = CAUTION * (1 - rate / rates.planner) * (age >= NOVICE_STEPS)
    sparring.step(Aims(slips, caution, PULL, REVIVAL * slips, PLANNER_MIXING), rates)


def harden(start: Sparred, steps: int, seed: int, report: Report, play: Play) -> Sparred:
    """The strategy learns to hold down its planner, which keeps all that it has learnt.

    The two circle each other, so the strategy of any one step leaks. Returns the last planner, with the mean
    strategy and critic over the second half of the steps.
    """
    sparring = _resume(start, PLANNER_MOSTLY, seed, play)
    mean, mean_critic = RankNetworks(), np.zeros_like(start.critic)
    rates = np.geomspace(HARDENING_FIRST_RATES, HARDENING_LAST_RATES, steps).tolist()
    for stage in range(STAGES):
        for step in range(stage * steps // STAGES, (stage + 1) * steps // STAGES):
            sparring.step(HARDENING_AIMS, Rates(*rates[step]))
            counted = max(1, step + 1 - steps // 2)
            mean.weights += (sparring.strategy.weights - mean.weights) / counted
            mean_critic += (sparring.critic - mean_critic) / counted
        report(_progress(sparring, stage, steps))
    return Sparred(mean.without_habits(), sparring.planner.without_habits(), mean_critic)


def sharpen(start: Sparred, steps: int, seed: int, play: Play) -> Sparred:
    """Trains the planner and the critic on, against a strategy that stays as it is."""
    sparring = _resume(start, PLANNER_ALWAYS, seed, play)

    def plan(rate: float, mixing: float) -> None:
        sparring.step(Aims(mixing=mixing, lifts_rare=True), Rates(0, rate, CRITIC_PACE * rate))

    for stage in range(STAGES):
        run_stage(sparring.planner.weights, PLANNER_SCHEDULE._replace(steps=steps), stage, plan)
    return Sparred(start.strategy, sparring.planner.without_habits(), sparring.critic)


def _resume(start: Sparred, company: Company, seed: int, play: Play) -> Sparring:
    """`start` stays as it is: the copies learn."""
    sparring = Sparring(start.strategy.flattened(kept=1), start.critic.copy(), company, seed, play)
    sparring.planner.weights[:] = start.planner.weights
    return sparring


def _progress(sparring: Sparring, stage: int, steps: int) -> str:
    gain = fmean(sparring.gains[-steps // STAGES :])
    return f"Stage {stage + 1} of {STAGES}: in the mean position, the planner expects to gain {gain:.1%}"
