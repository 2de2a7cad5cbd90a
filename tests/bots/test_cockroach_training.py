"""Self-play at Cockroach Poker: what it learns."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from unittest.mock import MagicMock

import numpy as np
import pytest
from typer.testing import CliRunner

from facedown.bots.cockroach.features import HABIT_FEATURES, NOBODY
from facedown.bots.cockroach.network import scores_of
from facedown.bots.cockroach.trained import ANSWER, SEND
from tests.bots.untrained import after_a_small_step, mid_game, new_pupils, pupil_of, untrained
from training import __main__ as commands
from training.cockroach import equilibrium, options, prospects, rooms
from training.cockroach.decisions import Aims, decide_all, learn, score_all, weigh
from training.cockroach.equilibrium import CRITIC_FILE, Sparred, find_equilibrium, harden, sharpen
from training.cockroach.model import GAME
from training.cockroach.self_play import draw_paths, draw_taker, play_and_learn
from training.cockroach.sparring import Sparring
from training.cockroach.styles import ACCEPT, REJECT
from training.cockroach.sums import LEAK, PLANNED, USUAL
from training.cockroach.table import COPIES, finish, take_stock
from training.soap import Soap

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


@pytest.mark.parametrize("planner", [NOBODY, 0])
def test_a_path_is_drawn_as_often_as_its_chance_says(planner, pupils):
    table = mid_game(0)
    tables = [deepcopy(table) for _ in range(150)]

    *_, chances, cards = draw_paths(tables, [planner] * 150, pupils, 0.0, np.random.default_rng(0))

    drawn = Counter(each.path[1] for each in tables)
    stated = {each.path[1]: chance for each, chance in zip(tables, chances[:, 0, 0], strict=True)}
    assert sum(stated.values()) == pytest.approx(1)
    assert {target: count / 150 for target, count in drawn.items()} == pytest.approx(stated, abs=0.1)
    both = Counter((each.path[1], each.claims[0]) for each in tables)
    for each, (aimed, said) in zip(tables, chances[:, :, 0], strict=True):
        assert both[each.path[1], each.claims[0]] / 150 == pytest.approx(aimed * said, abs=0.07)
    assert cards.sum(axis=1) == pytest.approx(1)
    assert not cards[:, table.hands[0] == 0].any()


def test_the_planner_answers_in_its_own_seat_and_the_strategy_in_the_others(pupils):
    table, random = mid_game(0), np.random.default_rng(0)
    links = draw_paths([table], [NOBODY], pupils, 0.0, random).links
    for whose, answer in (USUAL, ACCEPT), (PLANNED, REJECT):
        links[0].answer.odds[whose][:] = np.eye(3)[answer]
    takers = [draw_taker(table, links, 0, planner, table.claims[0], random) for planner in table.path[1:3]]
    assert takers == [table.path[1], table.path[0]]


def test_the_critic_knows_a_lost_game(pupils):
    assert prospects.judge(pupils.critic.weights, mid_game(0))[:, 0, 1].tolist() == [[0, -1, 0, 0]] * 2


def test_the_critic_takes_the_planner_to_do_no_worse_than_the_strategy(pupils):
    gains = np.subtract(*prospects.judge(pupils.critic.weights, mid_game(0))[::-1])
    assert gains.min() == 0 < gains.max()


@pytest.mark.parametrize("boxed", [False, True])
def test_the_critic_judges_an_ending_by_what_it_has_learnt_of_the_round_that_follows(boxed):
    table = mid_game(0)._replace(boxed=boxed)
    following, critic = deepcopy(table), Soap(prospects.new_critic(np.random.default_rng(0)))
    following.path[0] = finish(following, 2, 0, np.zeros(4))
    take_stock(following)
    expected = np.array([[-0.1, -0.6, -0.2, -0.1], [-0.05, -0.5, -0.2, -0.08]])
    for step in range(400):
        prospects.learn_prospects(pupil := pupil_of(critic.weights), [following], expected[None])
        critic.climb(pupil.gradient, rate=0.003 * 0.993**step)
    assert prospects.judge(critic.weights, table)[:, 0, 2] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("seats", "losing_count", "boxed"), [(4, 4, False), (3, 2, False), (6, 4, True)])
def test_a_room_keeps_every_card_and_deals_again_when_a_game_ends(seats, losing_count, boxed):
    random, deals = np.random.default_rng(0), 0
    room = rooms.new_room(seats, losing_count, boxed, rooms.MIXED, random)
    for _ in range(60):
        for place, table in enumerate(rooms.tables_of(room)):
            card = random.choice(np.flatnonzero(table.hands[table.path[0]]))
            rooms.end_round(room, place, table, random.integers(seats), card, random)
            deals += not room.face_up[place].any()
        assert ((room.hands + room.face_up).sum(axis=1) == COPIES).all()
        assert room.hands.min() >= 0
        assert room.face_up.max() < losing_count
    assert deals >= rooms.TABLES / 2


def test_a_whim_gives_the_card_to_the_seat_with_a_taste_for_it():
    random = np.random.default_rng(0)
    room = rooms.new_room(4, 4, False, rooms.MIXED, random)
    room.tastes[:], room.tastes[:, 3, 0] = 0, 1
    for _ in range(3):
        for place, table in enumerate(rooms.tables_of(room)):
            rooms.end_round(room, place, table, 1, table.hands[table.path[0]].argmax(), random)
    taken = room.face_up.sum(axis=(0, 2)) / 3 / rooms.TABLES
    assert taken == pytest.approx([0, 1 - rooms.WHIMS, 0, rooms.WHIMS], abs=0.15)


@pytest.fixture
def few_rooms(monkeypatch):
    monkeypatch.setattr(rooms, "TABLES", 2)
    monkeypatch.setattr("training.cockroach.sparring.PLAYED", 1)


def test_a_step_of_self_play_teaches_the_strategy_the_planner_and_the_critic(few_rooms):
    critic = prospects.new_critic(np.random.default_rng(0))
    sparring = Sparring(untrained(0), critic, rooms.MIXED, 0, play_and_learn)
    weights = sparring.strategy.weights, sparring.planner.weights, critic
    before = deepcopy(weights)

    equilibrium.learn(sparring, rate=0.001, slips=0.01)

    for old, new in zip(before, weights, strict=True):
        assert 0 < np.abs(new - old).max() < 0.01


def test_the_strategy_heeds_only_a_planner_that_has_had_practice_and_learns_faster(
    few_rooms, pupils, monkeypatch
):
    monkeypatch.setattr("training.cockroach.equilibrium.NOVICE_STEPS", 1)
    heeded = []

    def play(room, pupils, aims, luck):
        heeded.append(aims.caution > 0)
        return 0.0

    sparring = Sparring(untrained(0), pupils.critic.weights, rooms.MIXED, 0, play)
    for rate in 0.0001, 0.002, 0.0001:
        equilibrium.learn(sparring, rate, slips=0.01)
    assert heeded[::2] == [False, False, True]


def towards(weight):
    """A game in which every pupil gains by having all its weights at `weight`."""

    def play(room, pupils, aims, luck):
        for pupil in pupils.strategy, pupils.planner, pupils.critic:
            pupil.gradient[:] = weight - pupil.weights
        return 0.0

    return play


def test_self_play_replaces_its_planner_and_draws_the_anchor_after_the_strategy(
    few_rooms, pupils, monkeypatch
):
    monkeypatch.setattr("training.cockroach.equilibrium.PLANNER_STEPS", 3)
    start, is_new, anchors = untrained(0).matrices, [], []

    def play(room, pupils, aims, luck):
        is_new.append(np.array_equal(pupils.planner.weights[:, :, :-1], pupils.strategy.weights[:, :, :-1]))
        anchors.append(pupils.anchor.copy())
        return towards(10)(room, pupils, aims, luck)

    sparring = Sparring(untrained(0), pupils.critic.weights, rooms.MIXED, 0, play)
    for _ in range(5):
        equilibrium.learn(sparring, rate=0.0001, slips=0.01)

    assert is_new[::2] == [True, False, False, True, False]
    assert 0 < (anchors[-1] - start).sum() < (sparring.strategy.matrices - start).sum()


def heeds_habits(networks):
    rows = np.random.default_rng(0).normal(size=(13, 48))
    changed = rows.copy()
    changed[:, HABIT_FEATURES] += 1
    every = np.concatenate(networks.matrices)
    return [(scores_of(each, rows) != scores_of(each, changed)).any() for each in every]


def test_a_run_of_self_play_climbs_and_gives_habits_no_weight(few_rooms):
    reports = []
    up, down = (find_equilibrium(8, 0, reports.append, towards(weight)) for weight in (10, -10))
    assert up.strategy.weights.mean() > down.strategy.weights.mean()
    assert up.planner.weights.mean() > down.planner.weights.mean()
    assert not np.array_equal(up.planner.weights, up.strategy.weights)
    assert up.critic.mean() > down.critic.mean()
    assert not any(heeds_habits(up.strategy) + heeds_habits(up.planner))
    assert reports[3] == "Stage 4 of 4: in the mean position, the planner expects to gain 0.0%"


def new_sparred():
    return Sparred(untrained(0), untrained(1), prospects.new_critic(np.random.default_rng(0)))


def weights_of(sparred):
    return sparred.strategy.matrices, sparred.planner.matrices, sparred.critic


def test_a_planner_climbs_on_against_a_strategy_that_stays_as_it_is(few_rooms):
    start, met = new_sparred(), []

    def play(room, pupils, aims, luck):
        met.append(pupils.strategy.weights.copy())
        return towards(10)(room, pupils, aims, luck)

    up, down = sharpen(start, 8, 0, play), sharpen(start, 8, 0, towards(-10))

    assert up.planner.weights.mean() > down.planner.weights.mean()
    assert up.planner.matrices[:, :, 1] == pytest.approx(start.planner.matrices[:, :, 1], abs=0.05)
    assert up.critic.mean() > down.critic.mean()
    assert all(np.array_equal(each, untrained(0).matrices) for each in (*met, up.strategy.matrices))
    assert all(heeds_habits(start.planner))
    assert not any(heeds_habits(up.planner))
    assert all(map(np.array_equal, weights_of(start), weights_of(new_sparred())))


def test_hardening_gives_the_mean_of_its_second_half(few_rooms, monkeypatch):
    stood = []

    def step(sparring, aims, rates):
        sparring.gains.append(0)
        stood.append(len(stood) ** 2)
        sparring.strategy.weights[:], sparring.critic[:] = stood[-1], -stood[-1]

    monkeypatch.setattr(Sparring, "step", step)
    strategy, _, critic = harden(new_sparred(), 10, 0, print, play_and_learn)
    assert len(stood) == 10
    assert strategy.matrices[:, :, -1] == pytest.approx(np.mean(stood[5:]))
    assert critic == pytest.approx(-np.mean(stood[5:]))


def test_hardening_slows_the_strategy_more_than_the_planner(few_rooms, monkeypatch):
    used = []

    def step(sparring, aims, rates):
        sparring.gains.append(0)
        used.append(rates)

    monkeypatch.setattr(Sparring, "step", step)
    harden(new_sparred(), 8, 0, print, play_and_learn)
    assert (used[0], used[-1]) == (equilibrium.HARDENING_FIRST_RATES, equilibrium.HARDENING_LAST_RATES)
    assert (np.diff(used, axis=0) < 0).all()
    assert (np.diff([rates.planner / rates.strategy for rates in used]) > 0).all()


def test_hardening_goes_on_with_the_planner_on_a_leash_and_holds_it_down(few_rooms):
    start, aimed, weights, met = new_sparred(), [], [], []

    def play(room, pupils, aims, luck):
        aimed.append((aims.caution, aims.leash))
        weights.append([pupil.weights.copy() for pupil in (pupils.strategy, pupils.planner, pupils.critic)])
        met.extend(zip(room.planners != NOBODY, room.tastes.any(axis=(1, 2)), strict=True))
        return towards(10)(room, pupils, aims, luck)

    hardened = harden(start, 10, 0, print, play)

    assert aimed[::2] == [(0.5, 0.03)] * 10  # two threads play at each step
    assert all(map(np.array_equal, weights[0], weights_of(new_sparred())))
    moved = [np.abs(last - first).mean() for first, last in zip(weights[0], weights[-1], strict=True)]
    assert moved[1] > 2 * moved[0] > 0 < moved[2]
    with_planner, with_whims = np.mean(met, axis=0)
    assert with_planner > 0.5 > with_whims > 0
    assert not any(heeds_habits(hardened.strategy) + heeds_habits(hardened.planner))
    assert all(map(np.array_equal, weights_of(start), weights_of(new_sparred())))


@pytest.fixture
def files(few_rooms, pupils, monkeypatch, tmp_path):
    """Of an untrained strategy, planner and critic, which the commands take for their own."""
    files = [tmp_path / f"{name}.npy" for name in Sparred._fields]
    monkeypatch.setattr(commands, "COCKROACH", replace(GAME, strategy_file=files[0]))
    monkeypatch.setattr(commands, "PLANNER_FILE", files[1])
    monkeypatch.setattr(commands, "CRITIC_FILE", files[2])
    monkeypatch.setattr(commands, "compiled_self_play", lambda: towards(10))
    untrained(0).without_habits().save(files[0])
    untrained(1).without_habits().save(files[1])
    np.save(files[2], pupils.critic.weights)
    return files


def test_the_command_trains_on_the_strategy_the_planner_and_the_critic_on_file(files):
    before = list(map(np.load, files))

    assert CliRunner().invoke(commands.app, ["harden", "--steps", "8"]).exit_code == 0

    for old, new in zip(before, map(np.load, files), strict=True):
        assert 0 < np.abs(new - old).max() < 0.1


def test_the_search_for_exploiters_trains_on_the_planner_and_leaves_the_strategy_alone(files, monkeypatch):
    search = MagicMock(**{"best.return_value": [(0.5, {})]})
    monkeypatch.setattr(commands, "Search", lambda *_: search)
    monkeypatch.setattr(commands, "_game", MagicMock())
    monkeypatch.setattr(commands, "exploit", MagicMock())
    monkeypatch.setattr(commands, "rate_of", lambda *_: 0.25)
    before, written = list(map(np.load, files)), files[0].stat().st_mtime_ns

    assert (
        CliRunner().invoke(commands.app, ["exploiters", "cockroach", "--planner-steps", "8"]).exit_code == 0
    )

    assert files[0].stat().st_mtime_ns == written
    for old, file in zip(before[1:], files[1:], strict=True):
        assert 0 < np.abs(np.load(file) - old).max() < 0.1


def test_the_strategy_on_file_gives_habits_no_weight():
    assert not any(heeds_habits(GAME.strategy()))


def test_a_planner_that_is_to_be_measured_has_a_seat_at_every_game_and_no_leash(few_rooms):
    met = []
    sharpen(new_sparred(), 8, 0, lambda room, pupils, aims, luck: met.append((room, aims)) or 0.0)
    assert len(met) == 16  # a room in each of two threads at every step
    assert all(NOBODY not in room.planners and not room.tastes.any() for room, _ in met)
    assert all(aims.lifts_rare and not aims.leash for _, aims in met)


def test_the_critic_on_file_knows_that_a_seat_with_three_of_a_rank_is_the_likeliest_to_lose():
    table = mid_game(0)
    judged = prospects.judge(np.load(CRITIC_FILE), table)[USUAL, options.possible_cards(table)[-1], 1]
    assert judged[1] < -0.4
