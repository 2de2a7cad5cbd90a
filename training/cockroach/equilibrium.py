"""Self-play at Cockroach Poker, towards a strategy against which no seat gains by playing otherwise."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facedown.bots.cockroach.features import HABIT_FEATURES
from training.cockroach.decisions import Decisions
from training.cockroach.gains import TINY, Choices, add_hindsight, gains, stakes, worth_of
from training.cockroach.model import GAME
from training.cockroach.record import Endings, Links, new_record, play_and_record
from training.critic import Critic
from training.game import Schedule, Tables
from training.journal import LEARNING, ROUNDS, Journal
from training.luck import Luck
from training.networks import Networks
from training.optimisers import Soap
from training.regimes import STAGES, Report, own_tables, run_stage

Recorder = Callable[[Tables, Journal, Links, Endings, Luck], int]  # `play_and_record`, perhaps compiled

BATCH = 12  # games a step
VARIED = 0.15  # the share of tables with other options and numbers of seats
PULL = 0.3  # towards the anchor, as a share of what is at stake
ANCHOR_STEPS = 25  # about how many steps the anchor is the mean of


class Sample(NamedTuple):
    links: Links
    decisions: Decisions
    reach: Choices
    worth: Choices
    stakes: Choices


class SelfPlay:
    """All seats play `strategy`, while a critic learns their prospects."""

    def __init__(self, strategy: Networks, seed: int, recorder: Recorder = play_and_record) -> None:
        self.strategy, self._recorder = strategy, recorder
        self._game, self._random = replace(GAME, batch=BATCH), np.random.default_rng(seed)
        self._journal, self._record = self._game.journal(strategy, strategy), new_record(BATCH)
        self._critic = Critic((GAME.position_features, 32, 24, 1), self._random, Soap)

    def sample(self, critic_rate: float, varied: float) -> Sample:
        tables, journal = own_tables(self._game, self._random, varied), self._journal
        journal.used[:] = 0
        journal.weights[LEARNING] = self.strategy.weights
        count = self._recorder(tables, journal, *self._record, self._random)
        surprises = self._critic.learn(tables, journal, critic_rate)
        links = Links(*(each[:count] for each in self._record[0]))
        endings = Endings(*(each[: journal.used[ROUNDS]] for each in self._record[1]))
        decisions, prospects = Decisions(self.strategy, links), worth_of(endings, self._critic)[links.round]
        reach, worth = gains(links, decisions.odds, prospects)
        goes_on = np.diff(journal.games[: journal.used[ROUNDS]], append=-1) == 0
        add_hindsight(links, decisions.odds, reach, worth, -np.roll(surprises, -1, axis=0) * goes_on[:, None])
        return Sample(links, decisions, reach, worth, stakes(links, decisions.odds, reach, prospects))


def find_equilibrium(steps: int, seed: int, report: Report, recorder: Recorder) -> Networks:
    """Two terms are added to each option's worth, both in proportion to what is at stake.

    A pull towards the strategy's own recent mean, its anchor, keeps it from circling around the equilibrium.
    A barrier against odds of zero, which shrinks, keeps alive an option that is bad only for now.
    """
    strategy = Networks(GAME.shapes, Soap)
    strategy.randomise(np.random.default_rng(seed))
    play, anchor = SelfPlay(strategy, seed, recorder), strategy.copy()

    def learn(rate: float, barrier: float) -> None:
        links, decisions, reach, worth, at_stake = play.sample(rate / 5, VARIED)
        parts = worth, at_stake, decisions.odds, decisions.even_odds(), Decisions(anchor, links).odds
        steadied = (
            gain + stake * (barrier * even / (odds + 1e-7) - PULL * np.log((odds + TINY) / (anchored + TINY)))
            for gain, stake, odds, even, anchored in zip(*parts, strict=True)
        )
        decisions.climb(reach, Choices(*steadied), rate)
        anchor.weights += (strategy.weights - anchor.weights) / ANCHOR_STEPS

    for stage in range(STAGES):
        run_stage(strategy, GAME.schedule._replace(steps=steps), stage, learn)
        report(f"Stage {stage + 1} of {STAGES}")
    for network in strategy.named.values():
        network.layers[0][:HABIT_FEATURES] = 0
    return strategy


def find_reply(strategy: Networks, steps: int, seed: int, recorder: Recorder) -> Networks:
    """A rival that learns, by the same sums, which options are worth most at a table of `strategy`."""
    play, reply = SelfPlay(strategy, seed, recorder), strategy.copy(Soap)
    for step in range(steps):
        play.sample(0.01 * 0.05 ** (step / steps), varied=0)  # only the critic learns

    def learn(rate: float, _: float) -> None:
        sample = play.sample(0.0003, varied=0)
        Decisions(reply, sample.links).climb(sample.reach, sample.worth, rate)

    for stage in range(STAGES):
        run_stage(reply, Schedule(steps, (0.02, 0.003), (1, 1)), stage, learn)
    return reply
