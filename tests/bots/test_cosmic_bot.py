"""The built-in bots of Cosmic Poker."""

from collections import Counter
from random import Random

import pytest
import tomli_w

from facedown.bots.cosmic.evidence import habit
from facedown.bots.cosmic.hands import discards, standing
from facedown.bots.cosmic.moves import TACTICS
from facedown.bots.cosmic.outlook import MOST_RAISES
from facedown.bots.match import Match
from facedown.bots.simulation import simulate
from facedown.bots.standings import standings
from facedown.engine.cosmic.cards import DECK, in_order, without
from facedown.engine.cosmic.options import PRESETS
from facedown.engine.cosmic.plays import UNITS
from facedown.engine.cosmic.ranking import default_five, strength
from facedown.engine.scenario import Replay, play_scenario
from tests.bots.situations import answers

JUNK = "1 4 7 9 11 13 15"  # one card short, so that a test can add the one that it is about
SIXES = "6 6 6 6 6 17 19"
TENS = "10 10 10 12 12 14 16 18"
EIGHTS = "8 8 8 8 5 20 30 40"
REFUNDS = "1 4 7 C C C C"  # also one short
BETS = "goto bet2", "p1 bet 20", "p2 call"


def table(mine: str, *moves: str, theirs=TENS, powers=("none", "none"), third="", **options) -> Replay:
    """The bot is p1."""
    hands = [mine, theirs, third] if third else [mine, theirs]
    powers = [*powers, "none"][: len(hands)]
    keys = {"game": "cosmic", "hands": hands, "powers": powers, "moves": moves, "options": options}
    return play_scenario(tomli_w.dumps(keys))


def verbs(replay: Replay, bot: str = "strong") -> Counter[str]:
    return Counter(move.split()[0] for move in answers(replay, "p1", bot).elements())


@pytest.mark.parametrize("rival", ["random", "caller", "all-in"])
def test_it_finishes_first_among_three_of_a_rival(rival):
    result = standings(simulate(Match("cosmic", ("strong", rival, rival, rival), {}, "test"), 25))
    assert result.bots[0].name == "strong"
    assert result.bots[0].rate.low > 0.6


def test_it_ends_a_war_of_small_raises_by_calling():
    raises = [f"p{1 + turn % 2} raise {2 * turn + 2}" for turn in range(1, 2 * MOST_RAISES)]
    replay = table("6 6 6 6 C C C C", "goto bet2", "p1 bet 2", *raises, chips=1_000_000, max_bet=2)
    assert verbs(replay).keys() == {"call"}


def test_no_power_is_credited_with_a_game_in_which_powers_are_dealt_each_hand():
    match = Match("cosmic", ("caller", "caller"), {"redeal_powers": True, "hands": 2})
    assert standings(simulate(match, 1)).powers == []


def test_every_play_has_a_tactic():
    assert TACTICS.keys() == {verb for verb, unit in UNITS.items() if unit.usage is not None}


@pytest.mark.parametrize("low_ball", [False, True])
def test_a_standing_is_the_share_of_drawn_hands_that_a_five_beats(low_ball):
    random, deck, ends = Random(0), list(Counter(DECK).elements()), []
    for _ in range(2000):
        cards = random.sample(deck, 16)
        thrown = discards(in_order(cards[:8]), low_ball)
        ends.append(in_order(without(cards[: 8 + len(thrown)], thrown)))
    fives = [default_five(cards, low_ball) for cards in ends]
    strengths = [() if "C" in five else strength(five, low_ball) for five in fives]
    for cards, mine in zip(ends[:100], strengths, strict=False):
        beaten = sum((other < mine) + (other == mine) / 2 for other in strengths)
        assert standing(cards, low_ball) == pytest.approx(beaten / len(ends), abs=0.1)


@pytest.mark.parametrize(
    ("hand", "power", "draw"),
    [
        ("6 6 6 9 13 20 C C", "none", "draw 9 13 20"),
        ("4 5 6 7 8 19 30 mobius-tubes", "none", "draw 19 30"),
        ("1 4 6 6 8 19 30 40", "anti-matter", "draw 6 19 30 40"),
    ],
)
def test_it_draws_to_what_it_has_made_or_else_for_compromises_alone(hand, power, draw):
    replay = table(hand, "goto draw", powers=(power, "none"))
    hunt = " ".join(["draw", *(card for card in hand.split() if card.isdigit())])
    assert answers(replay, "p1", "easy").keys() == {draw}
    assert answers(replay, "p1").keys() <= {draw, hunt}


def test_it_mixes_its_bets_and_bets_more_often_with_more_compromises():
    hands = f"{JUNK} 20", "6 6 6 6 6 17 C C", f"{REFUNDS} 20"
    none, two, four = (verbs(table(hand, "goto bet2"))["bet"] for hand in hands)
    assert none < two < four
    assert 10 <= two <= 90


@pytest.mark.parametrize(("hand", "folds"), [(f"{JUNK} 20", 100), (f"{REFUNDS} 20", 0)])
def test_it_folds_to_a_large_bet_with_nothing_and_never_with_a_claim_to_twice_its_stake(hand, folds):
    assert verbs(table(hand, "goto bet2", "p1 check", "p2 bet 30"))["fold"] == folds


@pytest.mark.parametrize(
    ("card", "first", "folds"),
    [("20", (), 100), ("cosmic-zap", (), 0), ("20", ("p2 power sniveler 40",), 0)],
    ids=["unused", "with a Zap", "used"],
)
def test_it_keeps_its_stack_out_of_a_pot_that_sniveler_can_seize(card, first, folds):
    moves = *first, "goto bet2", "p1 check", "p2 bet 30"
    assert verbs(table(f"{REFUNDS} {card}", *moves, powers=("none", "sniveler")))["fold"] == folds


SEEING = {"mind": ("goto bet2", "p1 power mind p2"), "aura": ("goto interval", "p1 power aura", "goto bet2")}


@pytest.mark.parametrize("power", SEEING)
@pytest.mark.parametrize(
    ("theirs", "answer"), [(EIGHTS, "fold"), (f"{REFUNDS} 20", "fold"), (f"{JUNK} 20", "raise")]
)
def test_it_bets_by_what_it_has_seen(power, theirs, answer):
    """Its full house loses to four eights, and wins nothing from four Compromises."""
    moves = *SEEING[power], "p1 check", "p2 bet 30"
    assert verbs(table(TENS, *moves, theirs=theirs, powers=(power, "none"))).keys() == {answer}


@pytest.mark.parametrize("power", SEEING)
@pytest.mark.parametrize(("theirs", "answer"), [(EIGHTS, "call"), (f"{JUNK} 20", "raise")])
def test_what_it_has_seen_keeps_it_in_a_hand_that_it_would_fold_blind(power, theirs, answer):
    """Against no Compromise, its two are sure to win back its whole stake."""
    mine, bets = "10 10 10 12 12 14 C C", ("p1 check", "p2 bet 6")
    assert verbs(table(mine, "goto bet2", *bets, theirs=theirs))["fold"] > 50
    assert verbs(table(mine, *SEEING[power], *bets, theirs=theirs, powers=(power, "none"))).keys() == {answer}


def test_it_folds_more_often_when_seeker_hears_of_three_compromises():
    moves = "goto bet2", "p1 power seeker p2 holds C 3", "p1 check", "p2 bet 6"
    if_no, if_yes = (
        verbs(table("6 6 6 6 6 17 C C", *moves, theirs=f"{theirs} 20", powers=("seeker", "none")))["fold"]
        for theirs in (JUNK, REFUNDS)
    )
    assert if_yes > if_no + 20


def test_with_no_compromises_in_the_deck_it_plays_its_five_and_sometimes_bluffs():
    deck = {**DECK, "C": 0}
    assert answers(table(f"{SIXES} 20", "goto draw", deck=deck), "p1").keys() == {"draw 17 19 20"}
    assert verbs(table(f"{SIXES} 20", "goto bet2", deck=deck)).keys() == {"bet"}
    assert 5 <= verbs(table(f"{JUNK} 20", "goto bet2", deck=deck))["bet"] <= 35
    for hand, folds in ((JUNK, 100), (SIXES, 0)):
        assert verbs(table(f"{hand} 20", "goto bet2", "p1 check", "p2 bet 30", deck=deck))["fold"] == folds


def test_easy_bets_only_a_good_five_never_raises_and_plays_no_edict():
    assert verbs(table(f"{SIXES} 20", "goto bet2"), "easy").keys() == {"bet"}
    assert verbs(table(f"{JUNK} 20", "goto bet2"), "easy").keys() == {"check"}
    for hand, answer in ((JUNK, "fold"), (SIXES, "call")):
        assert verbs(table(f"{hand} 20", "goto bet2", "p1 check", "p2 bet 9"), "easy").keys() == {answer}
    assert verbs(table(f"{JUNK} rebirth", *BETS), "easy").keys() == {"pass"}


def test_a_beginner_who_bluffs_beats_easy():
    match = Match("cosmic", ("tests.bots.beginners:cosmic", *["easy"] * 3), PRESETS["even"].options, "test")
    rows = {row.name: row for row in standings(simulate(match, 40)).bots}
    assert rows["tests.bots.beginners:cosmic"].rate.low > 0.25


@pytest.mark.parametrize("preset", PRESETS)
def test_the_bots_play_whole_games_under_every_preset(preset):
    """`simulate` raises at an illegal move."""
    match = Match("cosmic", ("strong", "easy") * 3, {**PRESETS[preset].options, "hands": 5}, "test")
    for outcome in simulate(match, 4):
        assert sum(finish.score for finish in outcome.finishes) == pytest.approx(1)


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
        ("trader", f"{REFUNDS} 20", BETS, "pass"),
        ("loser", "1 4 5 6 7 19 30 40", [], "power loser"),
        ("loser", f"{SIXES} 20", [], "pass"),
        ("chosen", "17 19 C C C C C C", [], "power chosen 17 19"),
        ("magnet", f"{JUNK} 20", ["goto interval"], "power magnet p2 fold"),
        ("mutant", "17 19 C C C C C C", ["goto draw"], "power mutant 17 19 from p2 p2"),
        ("sorcerer", "17 19 C C C C C C", ["goto draw"], "power sorcerer p2 17 19"),
        ("aura", f"{JUNK} 20", ["goto interval"], "power aura"),
        ("mind", f"{JUNK} 20", ["goto bet2"], "power mind p2"),
        ("seeker", f"{JUNK} 20", ["goto bet2"], "power seeker p2 holds C 3"),
        ("sniveler", f"{SIXES} 20", [], "pass"),
        ("sniveler", f"{SIXES} 40", ["goto draw", "p1 draw 40", *BETS], "power sniveler 40"),
        ("clone", f"{SIXES} 20", ["goto closing"], "power clone 6 6 6 6 6"),
        (
            "clone",
            f"{REFUNDS} 20",
            [*BETS, "goto show", "p1 show 1 C C C C", "goto closing"],
            "power clone C C C C",
        ),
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


@pytest.mark.parametrize(("hand", "expected"), [(REFUNDS, "edict cosmic-zap p2"), (JUNK, "pass")])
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


def test_a_habit_is_believed_only_once_luck_is_a_poor_explanation():
    assert habit(0, 0, 0.5) == habit(9, 9, 0.5) == 0
    assert 0 < habit(3, 0, 0.5) < 0.06  # a fair coin does this one time in eight
    assert habit(20, 0, 0.5) == pytest.approx(21 / 22 - 0.5, abs=0.001)
    assert habit(0, 20, 0.5) == pytest.approx(-habit(20, 0, 0.5))
