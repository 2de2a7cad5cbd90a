"""`goto`, `all pass` and the reactions that a scenario fills in, on a game that has them."""

import pytest

from facedown.engine import IllegalMove
from facedown.engine.scenario import Replay, play_scenario

TABLE = """
game = "cosmic"
options = { hands = 2 }
powers = ["trader", "mind", "none"]
hands = ["4 4 5 7 9 11 13 unzap", "6 6 6 8 8 10 12 cosmic-zap", "10 10 12 12 14 15 C cosmic-zap"]
"""
TRADE = "p1 power trader p2"


def play(*lines: str) -> Replay:
    replay = play_scenario(TABLE)
    replay.play(*lines)
    return replay


def has_traded(replay: Replay) -> bool:
    return "6" in replay.position()["seats"][0]["hand"]


def zapped(replay: Replay) -> list[bool]:
    return [seat["zapped"] for seat in replay.game.view(None)["seats"]]


@pytest.mark.parametrize(
    ("lines", "hand", "phase", "waiting"),
    [
        (["goto opening"], 1, "opening", ["p1", "p2", "p3"]),
        (["goto bet1"], 1, "bet1", ["p1"]),
        (["goto bet1", "p1 check", "goto bet1"], 1, "bet1", ["p2"]),
        (["goto Last Call"], 1, "last-call", ["p1", "p2", "p3"]),
        (["goto draw", "goto bet1"], 2, "bet1", ["p2"]),
        (["goto next"], 2, "opening", ["p1", "p2", "p3"]),
        (["goto bet1", "p1 bet 10", "goto showdown"], 1, "closing", ["p1"]),  # the others fold by default
        (["goto bet1", "p1 bet 99", "p2 call", "p3 call", "goto bet2"], 1, "last-call", ["p1", "p2", "p3"]),
        (["goto bet1", "p1 bet 10", "p2 fold", "p3 fold", "goto showdown"], 1, "closing", ["p1"]),
        (["all pass"], 1, "bet1", ["p1"]),
        (["p2 pass"], 1, "opening", ["p1", "p3"]),
        (["p2 pass", "all pass"], 1, "bet1", ["p1"]),
    ],
)
def test_where_the_lines_lead(lines, hand, phase, waiting):
    replay = play(*lines)
    assert (replay.game.hand, replay.position()["phase"], replay.position()["waiting"]) == (
        hand,
        phase,
        waiting,
    )


@pytest.mark.parametrize("last", ["goto end", "goto next", "goto opening"])
def test_a_goto_past_the_last_hand_ends_the_game(last):
    replay = play("goto next", "goto bet1", last)
    assert replay.position()["over"]
    assert len(replay.results) == 2


def test_a_reaction_that_is_open_at_the_end_is_passed_but_the_window_is_not():
    replay = play(TRADE)
    assert has_traded(replay)
    assert (replay.game.phase, replay.position()["waiting"]) == ("opening", ["p1", "p2", "p3"])


@pytest.mark.parametrize("answers", [["all pass"], ["p3 pass"], ["p3 pass", "p2 pass"]])
def test_a_pass_answers_the_reaction_and_not_the_window_after_it(answers):
    assert play(TRADE, *answers).position()["waiting"] == ["p1", "p2", "p3"]


def test_a_pass_by_the_seat_that_declared_comes_after_the_reaction():
    assert play(TRADE, "p1 pass").position()["waiting"] == ["p2", "p3"]


def test_a_zap_on_the_declarer_answers_the_reaction():
    replay = play(TRADE, "p2 pass", "p3 edict cosmic-zap p1")
    assert (has_traded(replay), zapped(replay)) == (False, [True, False, False])


def test_a_zap_on_another_seat_comes_after_the_reaction():
    replay = play(TRADE, "p3 edict cosmic-zap p2")
    assert (has_traded(replay), zapped(replay)) == (True, [False, True, False])


def test_after_an_unzap_the_first_reaction_is_open_again():
    lines = TRADE, "p2 edict cosmic-zap p1", "p1 edict unzap"
    assert has_traded(play(*lines))
    assert not has_traded(play(*lines, "p3 edict cosmic-zap p1"))


def test_a_window_is_never_filled_in():
    with pytest.raises(IllegalMove, match="Move 2, 'p1 bet 10': p1 cannot bet now"):
        play(TRADE, "p1 bet 10")


def test_one_seats_position_has_neither_the_deck_nor_the_other_hands():
    position = play().position("p3")
    assert [seat["hand"].count("?") for seat in position["seats"]] == [8, 8, 0]
    assert "deck" not in position
    assert "unzap" not in repr(position)
    assert (position["phase"], position["pot"], position["seats"][0]["power"]) == ("opening", 3, "trader")
