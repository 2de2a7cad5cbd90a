"""Self-play at Cockroach Poker: the odds of a decision, and what is learnt from its gains."""

import numpy as np
import pytest

from facedown.bots.cockroach.trained import ANSWER, SEND
from tests.bots.untrained import after_a_small_step, mid_game, new_pupils, pupil_of
from training.cockroach import options
from training.cockroach.decisions import Aims, decide_all, learn, score_all, weigh
from training.cockroach.sums import LEAK, PLANNED, USUAL

each_decision = pytest.mark.parametrize("kind", ["aim", "claim", "answer"])
pupils = pytest.fixture(new_pupils, name="pupils")


def decided(kind, tables, depth, pupils):
    rows, scored_by = (options.answers if kind == "answer" else options.aims)(tables, depth)
    if kind == "claim":
        scored_by = options.claims(tables, depth, scored_by)
    scored = score_all(rows, 13, (depth, ANSWER if kind == "answer" else SEND), pupils)
    width = scored_by[0].size if (kind, depth) == ("aim", 0) else scored_by.shape[-1]
    return decide_all(scored, scored_by, width, slips=0), scored


@each_decision
@pytest.mark.parametrize("depth", [0, 1])
def test_the_planner_climbs_its_own_gains_and_the_strategy_its_own_less_its_leaks(kind, depth, pupils):
    tables = [mid_game(0), mid_game(1)]
    before, scored = decided(kind, tables, depth, pupils)
    gains = before.choice.gains
    gains[:] = np.random.default_rng(0).normal(size=gains.shape)

    weigh(before, scored, Aims(caution=0.25))
    learn(scored, pupils)

    promised = after_a_small_step(pupils.strategy), after_a_small_step(pupils.planner)
    moved = np.subtract(decided(kind, tables, depth, pupils)[0].choice.odds, before.choice.odds)
    grown = moved[USUAL] * (0.75 * gains[USUAL] - 0.25 * gains[LEAK]), moved[PLANNED] * gains[PLANNED]
    assert [each.sum() for each in grown] == pytest.approx(promised, rel=0.05)


@each_decision
@pytest.mark.parametrize(
    ("aim", "learner", "model"),
    [
        ("pull", "strategy", "anchor"),
        ("revival", "strategy", "planner"),
        ("mixing", "planner", "even"),
        ("leash", "planner", "strategy"),
    ],
)
def test_with_nothing_to_gain_the_odds_move_towards_their_model(kind, aim, learner, model, pupils):
    tables = [mid_game(0)]
    named = pupils._asdict() | {"anchor": pupil_of(pupils.anchor), "even": pupil_of(0 * pupils.anchor)}

    def distance():
        both = pupils._replace(strategy=named[learner], planner=named[model])
        return np.abs(np.subtract(*decided(kind, tables, 0, both)[0].choice.odds)).sum()

    before, (decisions, scored) = distance(), decided(kind, tables, 0, pupils)
    decisions.choice.stakes[:] = 1
    weigh(decisions, scored, Aims(**{aim: 1.0}))
    learn(scored, pupils)
    after_a_small_step(named[learner])
    assert distance() < before


def test_mixing_and_the_leash_each_pull_the_planner_by_their_own_share_of_the_stake(pupils):
    decisions, scored = decided("answer", [mid_game(0)], 0, pupils)
    scored.scores.reshape(2, -1, 3)[:] = np.log([[[0.1, 0.1, 0.8]], [[0.5, 0.3, 0.2]]])
    decisions = decide_all(scored, decisions.scored_by, 3, slips=0)
    decisions.choice.stakes[PLANNED, 0, 1, 0] = 2

    weigh(decisions, scored, Aims(mixing=0.1, leash=0.3))

    to_even, to_strategy = 1 / 3 - np.array([0.5, 0.3, 0.2]), np.array([-0.4, -0.2, 0.6])
    slope = scored.slopes[PLANNED].reshape(-1, 3)[1]
    assert slope == pytest.approx(2 * (0.1 * to_even + 0.3 * to_strategy), abs=1e-5)


def test_a_rare_option_of_the_planner_can_learn_by_the_square_root_of_its_odds(pupils):
    decisions, scored = decided("answer", [mid_game(0)], 0, pupils)
    odds = np.array([0.005, 0.355, 0.64])
    scored.scores.reshape(2, -1, 3)[:] = np.log(odds)
    decisions = decide_all(scored, decisions.scored_by, 3, slips=0)
    decisions.choice.gains[:, 0, 1] = 71, -1, 0  # their mean is zero
    decisions.choice.stakes[PLANNED, 0, 1, 0] = 1

    weigh(decisions, scored, Aims(mixing=0.1, lifts_rare=True))

    plain, slopes = np.array([0.355, -0.355, 0]), scored.slopes.reshape(2, -1, 3)[:, 1]
    lifted = (plain + 0.1 * (1 / 3 - odds)) * [6, 1, (0.36 / 0.645) ** 0.5]
    assert slopes[PLANNED] == pytest.approx(lifted - odds * lifted.sum(), abs=1e-4)
    assert slopes[USUAL] == pytest.approx(plain, abs=1e-4)


@pytest.mark.parametrize("level", [-200, 0, 200])
def test_odds_depend_only_on_the_differences_between_scores(level, pupils):
    decisions, scored = decided("answer", [mid_game(0)], 0, pupils)
    scored.scores.reshape(2, -1, 3)[:] = level + np.log([1, 3, 4])
    for odds in decide_all(scored, decisions.scored_by, 3, slips=0).choice.odds:
        assert odds[0, 1] == pytest.approx([1 / 8, 3 / 8, 4 / 8], abs=1e-4)
