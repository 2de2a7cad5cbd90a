"""The odds that the strategy and the planner give to options, and what each learns from their gains."""

from typing import NamedTuple

import numpy as np

from training.cockroach.layers import Pupil, Values, backward, forward
from training.cockroach.options import BARRED, Options
from training.cockroach.sums import LEAK, PLANNED, USUAL, Choice
from training.networks import Array, exponent


class Pupils(NamedTuple):
    strategy: Pupil
    anchor: Pupil  # the strategy's recent mean
    planner: Pupil
    critic: Pupil


class Aims(NamedTuple):
    """What a step of learning is after. The last three are shares of what is at stake in a decision."""

    slips: float = 0.0  # the share of the strategy's moves that are taken to be made at random
    caution: float = 0.0  # from 0, if a seat plays only for itself, to 1, if only against the planner
    pull: float = 0.0  # of the strategy towards its anchor
    revival: float = 0.0  # of an option that the strategy has given up, as far as the planner takes it
    mixing: float = 0.0  # a barrier against the planner's giving up any option


class Decisions(NamedTuple):
    options: Options
    strategy: Values
    planner: Values
    odds: Array  # the strategy's, without slips
    even: Array
    choice: Choice


def decide_all(options: Options, pupils: Pupils, slips: float) -> Decisions:
    strategy = forward(pupils.strategy, options.network, options.inputs)
    planner = forward(pupils.planner, options.network, options.inputs)
    odds, even = _softmax(options, _scores(strategy)), _softmax(options, np.zeros_like(_scores(strategy)))
    both = odds + slips * (even - odds), _softmax(options, _scores(planner))
    choice = Choice(both, np.zeros((3, *odds.shape)), np.zeros((3, *odds.shape)))
    return Decisions(options, strategy, planner, odds, even, choice)


def learn(decisions: Decisions, pupils: Pupils, aims: Aims) -> None:
    """Adds to the gradients of the strategy and the planner, once the choice has its gains."""
    options, choice = decisions.options, decisions.choice
    gains, stakes, planned = choice.gains.reshape(3, -1), choice.stakes.reshape(3, -1), choice.odds[PLANNED]
    still = np.zeros_like(_scores(decisions.planner))
    slope = _slope(options, planned, gains[PLANNED], stakes[PLANNED], still, decisions.even, aims.mixing)
    backward(pupils.planner, options.network, decisions.planner, slope)

    gain = (1 - aims.caution) * gains[USUAL] - aims.caution * gains[LEAK]
    stake = (1 - aims.caution) * stakes[USUAL] + aims.caution * stakes[LEAK]
    drift = _scores(forward(pupils.anchor, options.network, options.inputs)) - _scores(decisions.strategy)
    slope = _slope(options, decisions.odds, gain, stake, np.float32(aims.pull) * drift, planned, aims.revival)
    backward(pupils.strategy, options.network, decisions.strategy, slope)


def _scores(values: Values) -> Array:
    return values[3].T.flatten()


def _softmax(options: Options, scores: Array) -> Array:
    weights, scored_by = exponent(scores), options.scored_by.reshape(-1, options.width)
    odds = np.zeros(scored_by.shape)
    for decision in range(len(odds)):
        total = 1e-30
        for option in range(options.width):
            if scored_by[decision, option] != BARRED:
                odds[decision, option] = weights[scored_by[decision, option]]
                total += odds[decision, option]
        for option in range(options.width):
            odds[decision, option] /= total
    return odds.reshape(options.scored_by.shape)


def _slope(
    options: Options, odds: Array, gains: Array, stakes: Array, pull: Array, model: Array, imitation: float
) -> Array:
    """By output and row: towards the options that gain more than their decision's mean.

    For each unit at stake, an option also gains the `pull` on its score, and the odds move towards `model`.
    """
    shape, slope = (-1, options.width), np.zeros_like(pull)
    scored_by, chances, models = options.scored_by.reshape(shape), odds.reshape(shape), model.reshape(shape)
    own_gains, own_stakes = gains.reshape(shape), stakes.reshape(shape)
    for decision in range(len(chances)):
        stake = mean = mean_pull = 0.0
        for option in range(options.width):
            stake += own_stakes[decision, option]
            mean += chances[decision, option] * own_gains[decision, option]
            mean_pull += chances[decision, option] * pull[scored_by[decision, option]]
        for option in range(options.width):
            score, chance = scored_by[decision, option], chances[decision, option]
            if score != BARRED:
                gain = own_gains[decision, option] - mean + stake * (pull[score] - mean_pull)
                slope[score] += chance * gain + stake * imitation * (models[decision, option] - chance)
    return slope.reshape(options.inputs.shape[1], -1).T.copy()
