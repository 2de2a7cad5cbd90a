"""Self-play at Cockroach Poker, towards a strategy against which no seat gains by playing otherwise."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from facedown.bots.cockroach.features import HABIT_FEATURES
from training.cockroach.decisions import Decisions
from training.cockroach.endings import Endings
from training.cockroach.gains import TINY, Choices, Sums
from training.cockroach.model import GAME
from training.cockroach.planner import Planner
from training.cockroach.prospects import Prospects
from training.cockroach.record import Links, new_record, play_and_record
from training.game import Schedule, Tables
from training.journal import LEARNING, Journal
from training.luck import Luck
from training.networks import Networks
from training.optimisers import Soap
from training.regimes import STAGES, Report, own_tables, run_stage

# `play_and_record`, perhaps compiled
Recorder = Callable[[Tables, Journal, Links, Endings, Luck], tuple[int, int]]

BATCH = 12  # games a step
VARIED = 0.15  # the share of tables with other options and numbers of seats
PULL = 0.3  # towards the anchor, as a share of what is at stake
ANCHOR_LAG = 0.3  # divided by the rate of learning: about how many steps the anchor is the mean of
CAUTION = 0.3  # how much the planner's gain counts against an option, next to the option's own worth
PLANNER_STEPS, NOVICE_STEPS = 1000, 100  # for how long a planner stays, and for how long it is not yet heeded
PLANNER_ENTROPY = 0.01
LEAST_PLANNER_RATE, LEAST_CRITIC_RATE = 0.008, 0.0003


class SelfPlay:
    """All seats play `strategy`, while a critic learns their prospects."""

    def __init__(self, strategy: Networks, seed: int, recorder: Recorder = play_and_record) -> None:
        self.strategy, self._recorder = strategy, recorder
        self._game, self._random = replace(GAME, batch=BATCH), np.random.default_rng(seed)
        self._journal, self._record = self._game.journal(strategy, strategy), new_record(BATCH)
        self._critic = Prospects(self._random)

    def sample(self, critic_rate: float, varied: float) -> tuple[Decisions, Sums]:
        self._journal.weights[LEARNING] = self.strategy.weights
        tables = own_tables(self._game, self._random, varied)
        count, rounds = self._recorder(tables, self._journal, *self._record, self._random)
        links = Links(*(each[:count] for each in self._record[0]))
        endings = Endings(*(each[:rounds] for each in self._record[1]))
        decisions, prospects = Decisions(self.strategy, links), self._critic.judge(endings)
        sums = Sums(links, decisions.odds, prospects[links.round])
        self._critic.learn(endings, prospects, sums.expected, critic_rate)
        return decisions, sums


class Sparring:
    """Self-play in which an option is worth less by what it leaks to a planner. Two more terms steady it.

    A pull towards the strategy's own recent mean, its anchor, keeps it from circling around the equilibrium.
    A barrier against odds of zero keeps alive an option that is bad only for now.
    """

    def __init__(self, play: SelfPlay) -> None:
        self._play, self._strategy, self._anchor, self._steps = play, play.strategy, play.strategy.copy(), 0

    def learn(self, rate: float, barrier: float) -> None:
        age, self._steps = self._steps % PLANNER_STEPS, self._steps + 1
        if age == 0:
            self._planner = Planner(self._strategy)
        decisions, sums = self._play.sample(max(rate / 5, LEAST_CRITIC_RATE), VARIED)
        leaks = self._planner.learn(sums, max(rate, LEAST_PLANNER_RATE), PLANNER_ENTROPY)
        caution, gains = CAUTION * (age >= NOVICE_STEPS), []
        all_odds = decisions.odds, decisions.even_odds(), Decisions(self._anchor, sums.links).odds
        for reach, worth, stake, leak, odds, even, anchored in zip(
            sums.reach, sums.worth, sums.stakes, leaks, *all_odds, strict=True
        ):
            steadying = barrier * even / (odds + 1e-7) - PULL * np.log((odds + TINY) / (anchored + TINY))
            gains.append(reach * (worth + stake * steadying) - caution * leak)
        decisions.climb(Choices(*gains), rate)
        self._anchor.weights += (self._strategy.weights - self._anchor.weights) * rate / ANCHOR_LAG


def find_equilibrium(steps: int, seed: int, report: Report, recorder: Recorder) -> Networks:
    strategy = Networks(GAME.shapes, Soap)
    strategy.randomise(np.random.default_rng(seed))
    sparring = Sparring(SelfPlay(strategy, seed, recorder))
    for stage in range(STAGES):
        run_stage(strategy, GAME.schedule._replace(steps=steps), stage, sparring.learn)
        report(f"Stage {stage + 1} of {STAGES}")
    return _without_habits(strategy)


def find_planner(strategy: Networks, steps: int, seed: int, recorder: Recorder) -> Networks:
    """Trains a new critic, and then a new planner, each for `steps`, against a finished strategy."""
    play, planner = SelfPlay(strategy, seed, recorder), Planner(strategy)
    for step in range(steps):
        play.sample(0.01 * 0.05 ** (step / steps), varied=0)  # only the critic learns

    def learn(rate: float, entropy: float) -> None:
        planner.learn(play.sample(LEAST_CRITIC_RATE, varied=0)[1], rate, entropy)

    for stage in range(STAGES):
        run_stage(planner.networks, Schedule(steps, rate=(0.015, 0.0015), mixing=(0.01, 0.001)), stage, learn)
    return _without_habits(planner.networks)


def _without_habits(networks: Networks) -> Networks:
    """No seat has habits in self-play, so the weights of their features were never learnt."""
    for network in networks.named.values():
        network.layers[0][:HABIT_FEATURES] = 0
    return networks
