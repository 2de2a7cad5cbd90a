"""The training of the strong bots, without Numba: its models are plain Python too."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from facedown.bots.cosmic.payouts import Pots, payouts
from facedown.bots.match import Match
from facedown.bots.network import load_strategy
from facedown.bots.simulation import simulate
from training.cockroach.model import GAME as COCKROACH
from training.cosmic import model
from training.cosmic.deals import deals
from training.game import Schedule
from training.journal import LEARNING, ROUNDS, begin_round, decide
from training.learning import Learner
from training.plain import PlainNetworks, score_one
from training.regimes import STAGES, run_stage
from training.search import random_style

COSMIC = replace(model.GAME, deals=partial(deals, 20))
each_game = pytest.mark.parametrize("game", [COCKROACH, COSMIC], ids=lambda game: game.name)


@each_game
def test_a_strategy_is_saved_as_it_was_loaded(game, tmp_path):
    game.strategy().save(again := tmp_path / game.strategy_file.name)
    assert again.read_bytes() == game.strategy_file.read_bytes()


def test_the_bot_the_model_and_the_learner_read_a_strategy_of_cosmic_poker_alike():
    networks, random = COSMIC.strategy(), np.random.default_rng(0)
    for name, network in networks.named.items():
        row = random.normal(size=network.shape[0]).astype(np.float32)
        scores = pytest.approx(load_strategy(COSMIC.strategy_file)[name].scores(row.tolist()), abs=1e-3)
        assert network.forward(row[None])[-1][0].tolist() == scores
        in_model = score_one(network.weights, network.shape, row, np.zeros((3, 128), np.float32))
        assert in_model[: network.shape[-1]].tolist() == scores


@each_game
def test_a_learner_makes_the_options_that_gain_likelier(game):
    networks, rows = game.strategy(), np.random.default_rng(0).normal(size=(13 * 70, 100)).astype(np.float32)
    rows, seen = rows[:, : networks.shapes[1, 0]].copy(), []
    gains = np.outer(rows[:, 5], np.linspace(-1, 1, networks.shapes[1, -1]))

    def slope_of(scores):
        seen.append((scores * gains).sum())
        return gains

    for _ in range(4):
        networks.climb(1, rows, slope_of, rate=0.0001)
    assert np.diff(seen).min() > 0
    assert np.array_equal(networks.weights[0], game.strategy().weights[0])


@each_game
def test_every_game_of_a_model_has_one_result(game):
    game, random = replace(game, batch=4), np.random.default_rng(0)
    tables, journal = game.tables(), game.journal(game.strategy(), game.strategy())
    tables.varied[2:], tables.seats[2:] = True, (game.least_seats, 6)
    for table, seats in enumerate(tables.seats):
        for seat in range(1, seats):
            game.seat_style(tables, (table, seat), random_style(game, random))
    game.run(tables, journal, random)
    assert tables.results.sum(axis=1).tolist() == pytest.approx([1] * 4)
    assert set(journal.games[: journal.used[ROUNDS]]) == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("compromises", "paid"),
    [
        ([0, 0, 0], [27, 30, 0]),  # p1 can win only the main pot
        ([0, 1, 0], [23, 11, 23]),  # p2 claims half of 9 and of 15, rounded down
        ([0, 5, 5], [0, 28.5, 28.5]),  # the claims exceed both pots, and are scaled down
    ],
)
def test_pots_are_paid_as_the_rules_say(compromises, paid):
    pots = Pots(0, stakes=[9, 24, 24], credits=[9, 24, 24], in_hand=[True] * 3)
    assert payouts(pots, compromises, [3, 2, 1], split=False) == pytest.approx(paid)


def test_self_play_finds_the_equilibrium_of_a_small_game():
    """Each seat's mix must leave the other indifferent: the first move 1 time in 3, and 2 times in 9."""
    first_seat_wins = [[0.9, 0.3], [0.2, 0.5]]

    def play(tables, journal, deals, luck):
        for game in range(len(tables.seats)):
            begin_round(journal, game)[:2] = np.eye(2)
            moves = []
            for seat in range(2):
                moves.append(decide(journal, LEARNING, seat, seat, [1.0], 0b11, luck))
            share = first_seat_wins[moves[0]][moves[1]]
            tables.results[game, :2] = share, 1 - share

    shapes = dict.fromkeys(("first", "second"), (1, 1, 1, 2))
    game = replace(COCKROACH, play=play, sign=1, position_features=2, batch=20)
    schedule = Schedule(1200, rate=(0.008, 0.001), mixing=(0.05, 0.02))
    networks, tables = PlainNetworks(shapes), game.tables()
    tables.seats[:] = 2
    learner = Learner(game, networks, networks, seed=0)
    for stage in range(STAGES):
        run_stage(networks.weights, schedule, stage, partial(learner.learn, tables))
    odds = [np.exp(network.forward(np.ones((1, 1)))[-1][0]) for network in networks.named.values()]
    assert [each[0] / each.sum() for each in odds] == pytest.approx([1 / 3, 2 / 9], abs=0.06)


RIVALS = {
    "cockroach": ("contrarian", "false_saint", "false_liar", "best_simple", "learner", "planner"),
    "cosmic": ("bluffer", "tight", "refunder", "best_simple", "learner"),
}


@pytest.mark.parametrize("game", RIVALS)
def test_the_rivals_play_legally_on_the_real_engine(game):
    bots = tuple(f"training.{game}.rivals:{name}" for name in RIVALS[game])
    for outcome in simulate(Match(game, bots, {}, "test"), 2):
        assert sorted(finish.bot for finish in outcome.finishes) == sorted(bots)
        totals = (0, 1) if game == "cockroach" else (1,)  # nobody loses if every hand runs out
        assert round(sum(finish.score for finish in outcome.finishes), 9) in totals
