"""Self-play at Cockroach Poker: whole runs of training, and their commands."""

from copy import deepcopy
from dataclasses import replace
from unittest.mock import MagicMock

import numpy as np
import pytest
from typer.testing import CliRunner

from facedown.bots.cockroach.features import HABIT_FEATURES, NOBODY
from facedown.bots.cockroach.network import scores_of
from tests.bots.untrained import new_pupils, untrained
from training import __main__ as commands
from training.cockroach import equilibrium, prospects, rooms
from training.cockroach.equilibrium import Sparred, find_equilibrium, harden, sharpen
from training.cockroach.model import GAME
from training.cockroach.self_play import play_and_learn
from training.cockroach.sparring import Sparring

pupils = pytest.fixture(new_pupils, name="pupils")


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
