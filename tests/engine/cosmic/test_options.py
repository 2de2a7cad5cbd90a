"""Powers dealt afresh, handicaps, and what a table stores of its options."""

import re

import pytest
import tomli_w

from facedown.engine import BadSetup, Generator
from facedown.engine.cosmic import Cosmic, CosmicOptions
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.scenario import play_scenario

VERSION_1_KEYS = ["chips", "ante", "min_bet", "max_bet", "hands", "revisions", "powers", "deck"]


def played(**keys):
    return play_scenario(tomli_w.dumps({"game": "cosmic", "seats": 3} | keys))


def each_seat(replay, key):
    return [seat[key] for seat in replay.position()["seats"]]


def test_each_hand_has_the_powers_of_its_own_shuffle():
    replay = played(options={"redeal_powers": True, "chips": 1000}, generator="07" * 32)
    for purpose in ("powers", "hand 2 powers", "hand 3 powers"):
        expected = Generator(b"\7" * 32).dice(purpose).shuffled(sorted(POWERS))[:3]
        assert each_seat(replay, "power") == expected
        told = {each.seat: each.word for each in replay.happenings if each.kind == "power-dealt"}
        assert told == dict(zip(("p1", "p2", "p3"), expected, strict=True))
        replay.play("goto next")


def test_a_seat_that_is_out_is_dealt_no_power():
    replay = played(options={"redeal_powers": True}, chips=[100, 0, 100], moves=["goto next"])
    assert [power == "none" for power in each_seat(replay, "power")] == [False, True, False]


def test_a_handicap_comes_off_the_starting_stack():
    options = {"ante": 0, "handicap": {"clone": 30, "anti-matter": -20, "symbiote": 150}}
    replay = played(seats=4, options=options, powers=["clone", "anti-matter", "symbiote", "mind"])
    assert each_seat(replay, "chips") == [70, 120, 50, 100]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"handicap": {"clown": 5}}, "Did you mean 'clone'?"),
        ({"handicap": {"clone": 100}}, "A handicap of 100 leaves clone no chips."),
        ({"handicap": {"clone": 30}, "chips": 20}, "raise the option 'chips'"),
        ({"handicap": {"clone": 1.5}}, "'handicap.clone' is wrong"),
        ({"handicap": {"clone": -1_000_001}}, "'handicap.clone' is wrong"),
        ({"handicap": {"clone": 5}, "redeal_powers": True}, "a power that a seat keeps"),
        ({"redeal_powers": "yes"}, "'redeal_powers' is wrong"),
    ],
)
def test_a_bad_option_is_named(options, reason):
    with pytest.raises(BadSetup, match=re.escape(reason)):
        played(options=options)


@pytest.mark.parametrize(
    ("given", "preset"),
    [
        ({}, ""),
        ({}, "even"),
        ({}, "balanced"),
        ({}, "plain"),
        ({"redeal_powers": False, "handicap": {"clone": 0}}, ""),
    ],
)
def test_a_table_without_a_newer_option_is_stored_as_version_1_stored_it(given, preset):
    options = Cosmic.read_options(given, preset)
    assert list(options.model_dump()) == VERSION_1_KEYS
    assert Cosmic.rules_for(options) == 1


@pytest.mark.parametrize("name", sorted(CosmicOptions.model_fields.keys() - VERSION_1_KEYS))
def test_each_newer_option_calls_for_version_2(name):
    options = Cosmic.read_options({name: {"clone": 5} if name == "handicap" else True})
    assert Cosmic.rules_for(options) == Cosmic(2, options, Generator(bytes(32))).rules == 2
