"""The rules, from scenarios. They need the package installed: pip install -e ."""

import pytest

from facedown.bots.match import Match, play
from facedown.engine import BadSetup, Dice, IllegalMove, Place
from facedown.engine.scenario import play_scenario
from facedown.testing import check_game


def played(hands, *moves, options="{}"):
    return play_scenario(f'game = "liars-dice"\noptions = {options}\nhands = {hands}\nmoves = {list(moves)}')


@pytest.mark.parametrize(
    ("bid", "options", "dice_left"),
    [
        ("bid 3 4", "{}", {"p1": 2, "p2": 1}),  # two fours and a wild one: the bid holds
        ("bid 4 4", "{}", {"p1": 1, "p2": 2}),
        ("bid 3 4", "{ wild_ones = false }", {"p1": 1, "p2": 2}),
    ],
)
def test_whoever_was_wrong_loses_a_die_and_opens_the_next_round(bid, options, dice_left):
    replay = played(["1 4", "4 6"], f"p1 {bid}", "p2 challenge", options=options)
    assert replay.results[0]["dice_left"] == dice_left
    assert list(replay.game.waiting) == [min(dice_left, key=dice_left.get)]


@pytest.mark.parametrize("bid", ["bid 3 2", "bid 2 5", "bid 4 6"])
def test_a_bid_names_more_dice_or_a_higher_face(bid):
    assert list(played(["1 4", "4 6"], "p1 bid 2 4", f"p2 {bid}").game.waiting) == ["p1"]


@pytest.mark.parametrize("bid", ["bid 2 4", "bid 2 3", "bid 1 6", "bid 5 2", "bid 3 1"])
def test_any_other_bid_is_refused(bid):
    with pytest.raises(IllegalMove, match="A bid names more dice"):
        played(["1 4", "4 6"], "p1 bid 2 4", f"p2 {bid}")


def test_there_is_nothing_to_challenge_before_a_bid():
    with pytest.raises(IllegalMove, match="cannot challenge"):
        played(["1 4", "4 6"], "p1 challenge")


def test_seats_are_placed_by_how_long_they_lasted():
    # Each bids that every die is a six, which the first roll rules out and the second does not bring.
    moves = "p1 bid 4 6", "p2 challenge", "p2 bid 3 6", "p3 challenge"
    replay = played(["2", "3", "4 5"], *moves, options="{ wild_ones = false }")
    assert replay.game.over
    assert replay.game.final_places(replay.results[-1]) == [Place("p1", 3), Place("p2", 2), Place("p3", 1)]


def test_a_round_needs_two_seats_with_dice():
    with pytest.raises(BadSetup, match="Two seats or more"):
        played(["1 4", ""])


def test_a_seat_sees_only_its_own_dice():
    game = played(["1 2 3 4 5", "6 6 6 6 6"], "p1 bid 2 4").game
    twin = game.twin_for("p1", Dice(b"seed", "twin"))
    assert twin.view("p1") == game.view("p1")
    assert twin.view("p2") != game.view("p2")


def test_the_bot_beats_random_play():
    games = [play(Match("liars-dice", ("odds", "random"), {}), number) for number in range(1, 41)]
    assert sum(each.score for game in games for each in game.finishes if each.bot == "odds") >= 36


def test_it_passes_the_suite_for_every_game():
    check_game("liars-dice")
