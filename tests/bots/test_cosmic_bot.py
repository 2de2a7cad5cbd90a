"""The strong bot of Cosmic Poker, and its two yardsticks."""

from collections import Counter
from random import Random

import pytest
import tomli_w

from facedown.bots.cosmic.hands import discards, ending
from facedown.bots.cosmic.strong import TACTICS
from facedown.bots.match import Match
from facedown.bots.simulation import simulate
from facedown.bots.standings import standings
from facedown.engine.cosmic.cards import DECK, in_order, without
from facedown.engine.cosmic.plays import UNITS
from facedown.engine.scenario import Replay, play_scenario
from tests.bots.situations import answers

JUNK = "1 4 7 9 11 13 15"  # one card short, so that a test can add the one that it is about
SIXES = "6 6 6 6 6 17 19"
TENS = "10 10 10 12 12 14 16 18"
EIGHTS = "8 8 8 8 5 20 30 40"
BETS = "goto bet2", "p1 bet 20", "p2 call"


def table(mine: str, *moves: str, theirs: str = TENS, powers=("none", "none"), third: str = "") -> Replay:
    """The bot is p1."""
    hands = [mine, theirs, third] if third else [mine, theirs]
    powers = [*powers, "none"][: len(hands)]
    return play_scenario(tomli_w.dumps({"game": "cosmic", "hands": hands, "powers": powers, "moves": moves}))


def verbs(replay: Replay, bot: str = "strong") -> Counter[str]:
    return Counter(move.split()[0] for move in answers(replay, "p1", bot).elements())


@pytest.mark.parametrize(("rival", "least"), [("random", 0.6), ("caller", 0.25), ("all-in", 0.25)])
def test_it_finishes_first_among_three_of_a_rival(rival, least):
    result = standings(simulate(Match("cosmic", ("strong", rival, rival, rival), {}, "test"), 25))
    assert result.bots[0].name == "strong"
    assert result.bots[0].rate.low > least


def test_every_play_has_a_tactic():
    assert TACTICS.keys() == {verb for verb, unit in UNITS.items() if unit.usage is not None}


@pytest.mark.parametrize("low_ball", [False, True])
def test_a_standing_is_the_share_of_drawn_hands_that_a_five_beats(low_ball):
    random, deck, ends = Random(0), list(Counter(DECK).elements()), []
    for _ in range(2000):
        cards = random.sample(deck, 16)
        thrown = discards(in_order(cards[:8]), low_ball)
        ends.append(ending(in_order(without(cards[: 8 + len(thrown)], thrown)), low_ball))
    for end in ends[:100]:
        beaten = sum((other.strength < end.strength) + (other.strength == end.strength) / 2 for other in ends)
        assert end.standing == pytest.approx(beaten / len(ends), abs=0.1)


@pytest.mark.parametrize(
    ("hand", "power", "draw"),
    [
        ("6 6 6 9 13 20 C C", "none", "draw 9 13 20"),
        ("4 5 6 7 8 19 30 mobius-tubes", "none", "draw 19 30"),
        ("1 4 6 6 8 19 30 40", "anti-matter", "draw 6 19 30 40"),
    ],
)
def test_it_draws_to_what_it_has_made(hand, power, draw):
    assert answers(table(hand, "goto draw", powers=(power, "none")), "p1").keys() == {draw}


def test_it_bets_a_good_hand_and_sometimes_a_bad_one():
    assert verbs(table(f"{SIXES} 20", "goto bet2")).keys() == {"bet"}
    assert 5 <= verbs(table(f"{JUNK} 20", "goto bet2"))["bet"] <= 35


@pytest.mark.parametrize(
    ("hand", "folds"), [(f"{JUNK} 20", True), (f"{SIXES} 20", False), ("1 4 7 9 11 C C C", False)]
)
def test_it_folds_to_a_bet_unless_it_is_likely_to_win_or_to_be_refunded(hand, folds):
    assert ("fold" in verbs(table(hand, "goto bet2", "p1 check", "p2 bet 30"))) == folds


@pytest.mark.parametrize(("theirs", "folds"), [(EIGHTS, True), (f"{JUNK} 20", False)])
def test_it_bets_by_what_it_has_seen(theirs, folds):
    moves = "goto bet2", "p1 power mind p2", "p1 check", "p2 bet 30"
    assert ("fold" in verbs(table(TENS, *moves, theirs=theirs, powers=("mind", "none")))) == folds


def test_when_beaten_it_shows_its_compromises_and_otherwise_stands():
    (beaten,) = answers(table("1 4 7 9 11 13 C C", *BETS, "goto showdown"), "p1")
    assert beaten.startswith("show") and beaten.endswith(" C C")
    assert answers(table("6 6 6 6 6 13 C C", *BETS, "goto showdown"), "p1").keys() == {"pass"}


@pytest.mark.parametrize(
    ("hand", "moves", "expected"),
    [
        (f"{JUNK} mobius-tubes", [*BETS, "goto showdown"], "edict mobius-tubes"),
        (f"{SIXES} mobius-tubes", [*BETS, "goto showdown"], "pass"),
        (f"{JUNK} emotion-control", [*BETS, "goto showdown"], "edict emotion-control"),
        (f"{SIXES} emotion-control", [*BETS, "goto showdown"], "pass"),
        (f"{JUNK} stellar-gas", [*BETS, "goto showdown"], "edict stellar-gas"),
        (f"{SIXES} stellar-gas", [*BETS, "goto showdown"], "pass"),
        (f"{JUNK} rebirth", [], "pass"),
        (f"{JUNK} rebirth", BETS, "edict rebirth"),
        (f"{JUNK} warp-break", ["goto interval"], "edict warp-break"),
        (f"{SIXES} victory-boon", BETS, "edict victory-boon"),
        (f"{JUNK} victory-boon", BETS, "pass"),
        (f"{SIXES} sanity", BETS, "edict sanity"),
        (f"{JUNK} sanity", BETS, "pass"),
        (f"{JUNK} plague", BETS, "edict plague p2"),
        ("1 4 7 9 plague unzap unzap flare-zap", BETS, "pass"),
        (f"{JUNK} finder", BETS, "edict finder p2 C"),
        (f"{JUNK} force-field", ["goto interval"], "edict force-field p2"),
        (f"{JUNK} space-junk", ["goto interval"], "edict space-junk"),
        ("6 6 6 6 6 17 keeper unzap", ["goto closing"], "edict keeper"),
    ],
)
def test_it_plays_an_edict_when_that_helps(hand, moves, expected):
    assert answers(table(hand, *moves), "p1").keys() == {expected}


@pytest.mark.parametrize(
    ("power", "hand", "moves", "expected"),
    [
        ("trader", f"{JUNK} 20", BETS, "power trader p2"),
        ("trader", f"{SIXES} 20", BETS, "pass"),
        ("loser", "1 4 5 6 7 19 30 40", [], "power loser"),
        ("loser", f"{SIXES} 20", [], "pass"),
        ("chosen", f"{SIXES} C", [], "power chosen 17 19"),
        ("magnet", f"{JUNK} 20", ["goto interval"], "power magnet p2 fold"),
        ("mutant", f"{SIXES} C", ["goto draw"], "power mutant 17 19 from p2 p2"),
        ("sorcerer", f"{SIXES} C", ["goto draw"], "power sorcerer p2 17 19"),
        ("seeker", f"{JUNK} 20", ["goto bet2"], "power seeker p2 makes full-house"),
        ("sniveler", f"{SIXES} 20", [], "pass"),
        ("sniveler", f"{SIXES} 40", ["goto draw", "p1 draw 40", *BETS], "power sniveler 40"),
        ("clone", f"{SIXES} 20", ["goto closing"], "power clone 6 6 6 6 6"),
        ("filch", f"{JUNK} 20", ["goto closing"], "power filch 10 10 10 12 12"),
        ("philanthropist", "6 6 6 6 6 8 8 40", ["goto closing"], "power philanthropist p2 40"),
    ],
)
def test_it_uses_a_power_when_that_helps(power, hand, moves, expected):
    assert answers(table(hand, *moves, powers=(power, "none")), "p1").keys() == {expected}


def test_changeling_takes_the_best_power():
    replay = table(JUNK, powers=("changeling", "seeker", "connoisseur"), third=EIGHTS)
    assert answers(replay, "p1").keys() == {"power changeling p3"}


def test_cavalry_arms_a_seat_that_can_then_win():
    replay = table("1 4 7 9 11 13 10 10", "goto showdown", powers=("cavalry", "none"), third=EIGHTS)
    assert answers(replay, "p1").keys() == {"power cavalry p2 10 10"}


@pytest.mark.parametrize(("hand", "expected"), [(SIXES, "edict cosmic-zap p2"), (JUNK, "pass")])
def test_it_zaps_a_trader_only_to_keep_a_good_hand(hand, expected):
    replay = table(f"{hand} cosmic-zap", "goto last-call", powers=("none", "trader"))
    replay.game.apply("p2", "power trader p1")
    assert answers(replay, "p1").keys() == {expected}


def test_it_gives_sniveler_a_card_rather_than_the_pot():
    replay = table(f"{SIXES} 20", *BETS, "p2 power sniveler 20", powers=("none", "sniveler"))
    assert answers(replay, "p1").keys() == {"give"}


def test_the_yardsticks_do_as_they_are_named():
    facing = table(f"{JUNK} 20", "goto bet1", "p1 check", "p2 bet 30")
    assert answers(facing, "p1", "caller").keys() == {"call"}
    assert answers(facing, "p1", "all-in").keys() == {"raise 99"}
    assert verbs(table(f"{SIXES} 20", "goto bet1"), "caller").keys() == {"check"}
