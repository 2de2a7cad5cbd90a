"""The odds that the strategy and the planner give to options, and what each learns from their gains."""

from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from training.cockroach.layers import Values, backward, forward
from training.cockroach.options import BARRED
from training.cockroach.sums import LEAK, PLANNED, USUAL, Choice
from training.networks import Array

LEAST_SCORE = -30.0  # next to the best of its decision
COMMON, RARE = 0.36, 0.005  # odds: see `lift_rare`


class Pupil(NamedTuple):
    weights: Array
    gradient: Array  # for its next step


class Pupils(NamedTuple):
    anchor: Array  # the strategy's recent mean
    strategy: Pupil
    planner: Pupil
    critic: Pupil


class Aims(NamedTuple):
    """What a step of learning is after. From `pull` to `leash`, each is a share of a decision's stake."""

    slips: float = 0.0  # the share of the strategy's moves that are taken to be made at random
    caution: float = 0.0  # from 0, if a seat plays only for itself, to 1, if only against the planner
    pull: float = 0.0  # of the strategy towards its anchor
    revival: float = 0.0  # of an option that the strategy has given up, as far as the planner takes it
    mixing: float = 0.0  # a barrier against the planner's giving up any option
    leash: float = 0.0  # pulls the planner towards the strategy's odds, so a small leak moves it little
    lifts_rare: bool = False  # for the planner: see `lift_rare`


class Scored(NamedTuple):
    """One network's work on some rows. Scores lie end to end, and so does all that is by score."""

    network: tuple[int, int]
    values: tuple[Values, Values]  # by USUAL or PLANNED, as are the next two
    scores: Array
    slopes: Array
    drift: Array  # of the anchor's scores from the strategy's


class Decisions(NamedTuple):
    scored_by: Array
    width: int  # each run of this many options is one decision
    odds: Array  # the strategy's, without slips
    even: Array
    choice: Choice


def score_all(rows: Array, ranks: int, network: tuple[int, int], pupils: Pupils) -> Scored:
    usual = forward(pupils.strategy.weights[network], rows, ranks)
    planned = forward(pupils.planner.weights[network], rows, ranks)
    drift = (forward(pupils.anchor[network], rows, ranks).scores - usual.scores).ravel()
    scores = np.stack((usual.scores.ravel(), planned.scores.ravel()))
    return Scored(network, (usual, planned), scores, np.zeros_like(scores), drift)


def decide_all(scored: Scored, scored_by: Array, width: int, slips: float) -> Decisions:
    odds = _shares(scored.scores[USUAL], scored_by, width)
    even = _shares(np.zeros_like(scored.drift), scored_by, width)
    both = odds + slips * (even - odds), _shares(scored.scores[PLANNED], scored_by, width)
    choice = Choice(both, np.zeros((3, *odds.shape)), np.zeros((3, *odds.shape)))
    return Decisions(scored_by, width, odds, even, choice)


def _shares(scores: Array, scored_by: Array, width: int) -> Array:
    """A softmax for each decision. No allowed option has odds of zero, which the sums take for barred."""
    places, odds = scored_by.ravel(), np.zeros(scored_by.size)
    for first in range(0, len(odds), width):
        best, total = -1e30, 1e-30
        for option in range(first, first + width):
            if places[option] != BARRED:
                best = max(best, scores[places[option]])
        for option in range(first, first + width):
            if places[option] != BARRED:
                odds[option] = exp(max(scores[places[option]] - best, LEAST_SCORE))
                total += odds[option]
        for option in range(first, first + width):
            odds[option] /= total
    return odds.reshape(scored_by.shape)


def weigh(decisions: Decisions, scored: Scored, aims: Aims) -> None:
    """Adds to the slopes, once the choice has its gains."""
    choice = decisions.choice
    gains, stakes, planned = choice.gains.reshape(3, -1), choice.stakes.reshape(3, -1), choice.odds[PLANNED]
    still, imitation = np.zeros_like(scored.drift), aims.mixing + aims.leash
    model = (aims.mixing * decisions.even + aims.leash * decisions.odds) / (imitation or 1.0)
    slopes = _slopes(decisions, planned, gains[PLANNED], stakes[PLANNED], still, model, imitation)
    if aims.lifts_rare:
        lift_rare(planned.ravel(), slopes, decisions.width)
    _add_slopes(decisions.scored_by, slopes, scored.slopes[PLANNED])

    gain = (1 - aims.caution) * gains[USUAL] - aims.caution * gains[LEAK]
    stake = (1 - aims.caution) * stakes[USUAL] + aims.caution * stakes[LEAK]
    pull = np.float32(aims.pull) * scored.drift
    slopes = _slopes(decisions, decisions.odds, gain, stake, pull, planned, aims.revival)
    _add_slopes(decisions.scored_by, slopes, scored.slopes[USUAL])


def learn(scored: Scored, pupils: Pupils) -> None:
    """Adds to the gradients, once the slopes are whole."""
    for whose, pupil in enumerate((pupils.strategy, pupils.planner)):
        values, network = scored.values[whose], scored.network
        slope = scored.slopes[whose].reshape(values.scores.shape)
        backward(pupil.weights[network], values, slope, pupil.gradient[network])


def _slopes(
    decisions: Decisions,
    odds: Array,
    gains: Array,
    stakes: Array,
    pull: Array,
    model: Array,
    imitation: float,
) -> Array:
    """By option: towards those that gain more than their decision's mean.

    For each unit at stake, an option also gains the `pull` on its score, and the odds move towards `model`.
    """
    scores, chances, models = decisions.scored_by.ravel(), odds.ravel(), model.ravel()
    slopes = np.zeros(len(scores))
    for first in range(0, len(scores), decisions.width):
        stake = mean = mean_pull = 0.0
        for option in range(first, first + decisions.width):
            stake += stakes[option]
            mean += chances[option] * gains[option]
            mean_pull += chances[option] * pull[scores[option]]
        for option in range(first, first + decisions.width):
            score, chance = scores[option], chances[option]
            if score != BARRED:
                gain = gains[option] - mean + stake * (pull[score] - mean_pull)
                slopes[option] = chance * gain + stake * imitation * (models[option] - chance)
    return slopes


def _add_slopes(scored_by: Array, by_option: Array, by_score: Array) -> None:
    for option, score in enumerate(scored_by.ravel()):
        if score != BARRED:
            by_score[score] += by_option[option]


def lift_rare(odds: Array, slopes: Array, width: int) -> None:
    """What an option learns from its gain shrinks with its odds, so one that has nearly died out is stuck.

    This makes it shrink with their square root instead, down to RARE, and leaves it as it is at about COMMON.
    The pulls are lifted alike, so the odds come to rest where they did. A decision's slopes add up to zero.
    """
    for first in range(0, len(odds), width):
        total = 0.0
        for option in range(first, first + width):
            slopes[option] *= sqrt(COMMON / (odds[option] + RARE))
            total += slopes[option]
        for option in range(first, first + width):
            slopes[option] -= odds[option] * total
