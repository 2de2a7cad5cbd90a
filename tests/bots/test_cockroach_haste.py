"""When Cockroach Poker's strong bot takes all its rivals for simple ones, and what it does then."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

from facedown.bots.cockroach import trained
from facedown.bots.cockroach.features import HABIT_FEATURES
from facedown.bots.cockroach.haste import all_rivals_are_hasty
from facedown.bots.match import Match
from facedown.bots.simulation import simulate
from facedown.bots.standings import standings
from facedown.engine import Happening
from tests.bots.situations import situation
from tests.engine.tables import Table
from training import __main__ as commands
from training.cockroach.model import GAME
from training.cockroach.styles import RANDOM
from training.journal import LEARNING, SIMPLE


def round_of(path):
    """The card goes through seats such as "123". The last of them calls."""
    leader, *between, caller = (f"p{digit}" for digit in path)
    story = [Happening("offered", "", leader)]
    for seat in between:
        story += [Happening("peeked", "", seat), Happening("passed", "", seat)]
    return [*story, Happening("accepted" if leader == "p1" else "rejected", "", caller)]


def asked_after(paths, seats=4, forgotten=0):
    story = [each for path in paths.split() for each in round_of(path)]
    return situation(Table("cockroach", seats).started(0), "p1", story[forgotten:], Random(0))


OTHERS = "13 23 43 14 24 34"  # p3 and p4 each call three seats at once


@pytest.mark.parametrize(
    ("of_p2", "is_hasty"),
    [
        ("12 32 42", True),
        ("12 12 32 32", True),
        ("132 142 12", True),  # it might still have peeked
        ("", False),
        ("12 32", False),
        ("12 12 12 12 12 32", False),  # all but one are of one seat's claims
        ("1342 1432 3412", False),  # as the last seat, it had to call
        ("12 32 42" + " 321" * 3 + " 421" * 3, True),
        ("12 32 42" + " 321" * 4 + " 421" * 3, False),  # without p1's claims: two calls, and seven peeks
        ("12 32 32 32 42" + " 321" * 9, True),  # the peeks at p3's claims go with the calls of them
    ],
)
def test_every_rival_must_be_hasty_even_without_the_claims_of_any_one_seat(of_p2, is_hasty):
    assert all_rivals_are_hasty(asked_after(f"{OTHERS} {of_p2}")) == is_hasty


@pytest.mark.parametrize(("of_p2", "is_hasty"), [("1342 1432 3412", True), ("13542 15432 34512", False)])
def test_at_a_table_of_five_only_the_fifth_seat_has_to_call(of_p2, is_hasty):
    assert all_rivals_are_hasty(asked_after(f"{OTHERS} 15 25 35 {of_p2}", seats=5)) == is_hasty


def test_a_call_counts_only_if_its_whole_round_is_remembered():
    assert not all_rivals_are_hasty(asked_after(f"132 12 42 {OTHERS}", forgotten=1))


def test_nobody_is_hasty_at_a_table_of_three():
    assert not all_rivals_are_hasty(asked_after("12 32 13 23 " * 3, seats=3))


@pytest.mark.parametrize(("of_p2", "file"), [("12 32 42", "hunter.npy"), ("12 32", "strategy.npy")])
def test_only_among_hasty_rivals_does_it_play_as_the_hunter(of_p2, file, monkeypatch):
    monkeypatch.setattr(trained, "play", lambda strategy, situation, is_strong: strategy)
    played = trained.strong(asked_after(f"{OTHERS} {of_p2}"))
    assert np.array_equal(played, np.load(trained.STRATEGY_FILE.with_name(file)))


def test_among_three_easy_seats_it_does_better_than_par():
    match = Match("cockroach", ("strong", "easy", "easy", "easy"), {}, "test")
    rows = {row.name: row for row in standings(simulate(match, 150)).bots}
    assert rows["strong"].rate.high < 0.25


def test_the_command_trains_the_hunter_alone_among_simple_policies(monkeypatch, tmp_path):
    seen = []

    def play(tables, *rest):
        seen.extend(zip(tables.seats, tables.players.copy(), tables.styles.copy(), strict=True))
        GAME.play(tables, *rest)

    monkeypatch.setattr(commands, "_game", lambda name: replace(GAME, batch=2, play=play))
    monkeypatch.setattr(commands, "HUNTER_FILE", tmp_path / "hunter.npy")

    assert CliRunner().invoke(commands.app, ["hunter", "--steps", "12"]).exit_code == 0

    for seats, players, _ in seen:
        assert sorted(players[:seats]) == sorted([LEARNING] + [SIMPLE] * (seats - 1))
    assert min(seats for seats, _, _ in seen) == 4 < max(seats for seats, _, _ in seen)
    assert {styles[3]["honesty"] == RANDOM["honesty"] for _, _, styles in seen} == {True, False}
    hunter, strategy = np.load(tmp_path / "hunter.npy"), np.load(GAME.strategy_file)
    assert 0 < np.abs(hunter - strategy)[:, :, 1].max() < 0.2
    assert not hunter[:, :, 0, HABIT_FEATURES].any()
