"""Towards a strategy of Cockroach Poker against which no seat gains by playing otherwise, and its best rival.

That rival is the planner. It plans a whole turn: it peeks for the sake of what it would do next, and sends a
card for the sake of its own claim. It also steers the game towards positions in which it expects to gain.
"""

from functools import partial
from statistics import fmean

import numpy as np

from training.cockroach.decisions import Aims
from training.cockroach.model import GAME
from training.cockroach.networks import RankNetworks
from training.cockroach.prospects import new_critic
from training.cockroach.rooms import MIXED, PLANNER_ALWAYS, PLANNER_MOSTLY
from training.cockroach.sparring import Play, Rates, Sparring
from training.game import Schedule
from training.networks import Array
from training.regimes import STAGES, Report, run_stage

CRITIC_FILE = GAME.learner_file.with_name("critic.npy")
CAUTION, PULL, REVIVAL, PLANNER_MIXING = 0.4, 0.3, 0.5, 0.001  # see `Aims`. Revival is times the slips.
PLANNER_STEPS, NOVICE_STEPS = 4000, 100  # for how long a planner stays, and for how long it is not yet heeded
LEAST_PLANNER_RATE, LEAST_CRITIC_RATE, CRITIC_PACE = 0.0006, 0.00006, 0.3
PLANNER_SCHEDULE = Schedule(3000, rate=(0.002, 0.0003), mixing=(0.003, 0.0002), memory=1 / 12)

HARDENING_STEPS, HEAD_START = 12_000, 0.25  # the planner first has this share of the steps to itself
HARDENING_AIMS = Aims(slips=0.002, caution=1.0, pull=0.1, revival=0.001, mixing=0.001)
HARDENING_RATES = Rates(strategy=0.00012, planner=0.0006, critic=0.0001)


def find_equilibrium(steps: int, seed: int, report: Report, play: Play) -> tuple[RankNetworks, Array]:
    """Returns the strategy and its critic."""
    strategy, random = RankNetworks(), np.random.default_rng(seed)
    strategy.randomise(random)
    sparring = Sparring(strategy, new_critic(random), MIXED, seed, play)
    for stage in range(STAGES):
        run_stage(strategy.weights, GAME.schedule._replace(steps=steps), stage, partial(learn, sparring))
        report(_progress(sparring, stage, steps))
    return strategy.without_habits(), sparring.critic


def learn(sparring: Sparring, rate: float, slips: float) -> None:
    """One step of self-play."""
    age = len(sparring.gains) % PLANNER_STEPS
    if age == 0:
        sparring.renew_planner()
    rates = Rates(rate, max(rate, LEAST_PLANNER_RATE), max(CRITIC_PACE * rate, LEAST_CRITIC_RATE))
    # A planner that learns no faster than the strategy is its prey, and no guide to its leaks.
    caution = CAUTION * (1 - rate / rates.planner) * (age >= NOVICE_STEPS)
    sparring.step(Aims(slips, caution, PULL, REVIVAL * slips, PLANNER_MIXING), rates)


def harden(
    strategy: RankNetworks, critic: Array, steps: int, seed: int, report: Report, play: Play
) -> tuple[RankNetworks, Array]:
    """The strategy learns only to hold down a new planner.

    The two circle each other, so the strategy of any one step leaks. Returns the means over all steps.
    """
    sparring = Sparring(strategy.flattened(kept=1), critic.copy(), PLANNER_MOSTLY, seed, play)
    _train_planner(sparring, round(HEAD_START * steps))
    mean, mean_critic = RankNetworks(), np.zeros_like(critic)
    for stage in range(STAGES):
        for step in range(stage * steps // STAGES, (stage + 1) * steps // STAGES):
            sparring.step(HARDENING_AIMS, HARDENING_RATES)
            mean.weights += (sparring.strategy.weights - mean.weights) / (step + 1)
            mean_critic += (sparring.critic - mean_critic) / (step + 1)
        report(_progress(sparring, stage, steps))
    return mean.without_habits(), mean_critic


def find_planner(strategy: RankNetworks, critic: Array, steps: int, seed: int, play: Play) -> RankNetworks:
    """Against a finished strategy."""
    sparring = Sparring(strategy, critic.copy(), PLANNER_ALWAYS, seed, play)
    _train_planner(sparring, steps)
    return sparring.planner.without_habits()


def _train_planner(sparring: Sparring, steps: int) -> None:
    """The strategy stays as it is."""

    def plan(rate: float, mixing: float) -> None:
        sparring.step(Aims(mixing=mixing), Rates(0, rate, CRITIC_PACE * rate))

    for stage in range(STAGES):
        run_stage(sparring.planner.weights, PLANNER_SCHEDULE._replace(steps=steps), stage, plan)


def _progress(sparring: Sparring, stage: int, steps: int) -> str:
    gain = fmean(sparring.gains[-steps // STAGES :])
    return f"Stage {stage + 1} of {STAGES}: in the mean position, the planner expects to gain {gain:.1%}"
