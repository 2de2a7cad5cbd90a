"""Seeker's wider questions."""

import re

import pytest
import tomli_w

from facedown.engine import IllegalMove
from facedown.engine.scenario import play_scenario

PAIR, TRIPS = "4 8 8 10 12 16 C cosmic-zap", "6 6 6 7 9 11 13 15"


def asked(question, ours=TRIPS, theirs=PAIR, their_power="none"):
    keys = {"game": "cosmic", "options": {"seeker_asks_more": True}, "powers": ["seeker", their_power]}
    replay = play_scenario(
        tomli_w.dumps(keys | {"hands": [ours, theirs], "moves": [f"p1 seeker p2 {question}"]})
    )
    (answer,) = (each for each in replay.happenings if each.kind == "answered")
    return answer


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("holds 8 2", "hold at least 2 '8' cards? Yes."),
        ("makes two pair", "have two pair or better? No."),
        ("above 15", "hold an Attack above 15? Yes."),
        ("above 16", "hold an Attack above 16? No."),
        ("below 5", "hold an Attack below 5? Yes."),
        ("below 4", "hold an Attack below 4? No."),  # an Edict is no Attack
        ("between 13 and 15", "hold an Attack from 13 to 15? No."),
        ("between 16 and 13", "hold an Attack from 13 to 16? Yes."),
        ("holds exactly 2 8", "hold exactly 2 '8' cards? Yes."),
        ("holds exactly 1 8", "hold exactly 1 '8' card? No."),
        ("holds exactly 0 plague", "hold exactly 0 'plague' cards? Yes."),
        ("holds at most 1 compromise", "hold at most 1 'C' card? Yes."),
        ("holds at most 5 attack", "hold at most 5 'attack' cards? No."),
        ("holds at least 2 edict", "hold at least 2 'edict' cards? No."),
        ("holds at least 3 above 8", "hold at least 3 Attacks above 8? Yes."),
        ("holds at least 4 above 8", "hold at least 4 Attacks above 8? No."),
        ("holds exactly 3 below 10", "hold exactly 3 Attacks below 10? Yes."),
        ("holds exactly 4 between 8 and 12", "hold exactly 4 Attacks from 8 to 12? Yes."),
        ("trails me", "lose to Seeker's best five? Yes."),
    ],
)
def test_a_question_is_put_into_words_and_answered_truly(question, sentence):
    assert asked(question).text == f"Does p2 {sentence}"


@pytest.mark.parametrize(
    ("ours", "theirs", "their_power", "truth"),
    [
        (TRIPS, PAIR, "none", "trails"),
        (PAIR, TRIPS, "none", "beats"),
        ("6 6 6 8 8 1 4 5", "6 6 6 8 8 9 11 13", "none", "ties"),
        ("1 4 5 7 9 11 13 15", "6 6 6 8 8 8 10 10", "none", "beats"),
        ("1 4 5 7 9 11 13 15", "6 6 6 8 8 8 10 10", "anti-matter", "trails"),
        ("1 4 5 7 9 11 13 15", "6 6 6 6 C C C C", "none", "trails"),
        ("8 8 8 8 C C C C", "6 6 6 C C C C C", "none", "ties"),
    ],
)
def test_exactly_one_comparison_with_seeker_s_own_five_is_true(ours, theirs, their_power, truth):
    answers = {
        word: asked(f"{word} me", ours, theirs, their_power).word for word in ("beats", "ties", "trails")
    }
    assert [word for word, answer in answers.items() if answer == "yes"] == [truth]


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("below", "The number is missing"),
        ("below 41", "must be from 0 to 40"),
        ("between 4 9", "Expected 'and'"),
        ("holds exactly 2", "is missing"),
        ("holds exactly -1 8", "must be from 0 to 99"),
        ("beats", "Write: power seeker SEAT COMPARISON me"),
    ],
)
def test_a_question_that_cannot_be_read_is_refused_with_its_fault(question, reason):
    with pytest.raises(IllegalMove, match=re.escape(reason)):
        asked(question)
