"""`facedown replay` on a record."""

import json
import re

import pytest

from facedown.engine.games import GAMES
from facedown.engine.scenario import play_scenario
from tests.support.commands import facedown, saved
from tests.support.scribe import Scribe, played, uncalled_bet


def replay(tmp_path, record, *arguments):
    return facedown("replay", saved(tmp_path, "record", record), *arguments)


@pytest.mark.parametrize("game", GAMES)
def test_a_seat_is_shown_what_it_was_sent_and_no_other_secret(tmp_path, game):
    scribe = played(game)
    updates = [line["update"] for line in scribe.noted if "update" in line]

    story = replay(tmp_path, scribe.record, "--as", "P1").stdout
    steps = replay(tmp_path, scribe.record, "--as", "p1", "--json").stdout

    assert all(each["text"] in story for update in updates for each in update.get("happenings", ()))
    assert set(re.findall(r"\((.*) only\)", story)) == {"p1"}
    assert [json.loads(step)["update"] for step in steps.splitlines()] == updates
    assert "(p2 only) p2 is dealt" in replay(tmp_path, scribe.record).stdout


def test_a_moment_shows_what_the_seat_knew_and_could_do(tmp_path):
    scribe = played("cockroach")
    hand = next(line["update"] for line in scribe.noted if line.get("update", {}).get("seq") == 7)["view"]
    cards = [rank.removeprefix("RANK_") for rank in hand["cockroach"]["hand"]]

    position = replay(tmp_path, scribe.record, "--at", 7, "--as", "p1").stdout.partition("After event 7:")[2]

    assert f"p1 knows: hand {' '.join(cards)}\n" in position and "p2 knows" not in position
    assert f"could: offer <1 of p2 p3 p4> <1 of {' '.join(dict.fromkeys(cards))}> as <1 of 2 3" in position


def test_a_hand_has_its_own_deal_and_not_the_next(tmp_path):
    first, second = (replay(tmp_path, played("cosmic").record, "--hand", hand).stdout for hand in (1, 2))
    assert "Hand 1 of 2" in first and "Ledger of hand 1" in first and "Hand 2 of 2" not in first
    assert "Hand 2 of 2" in second and "Ledger of hand 2" in second and "Ledger of hand 1" not in second


def test_the_story_and_the_ledger_tell_an_uncalled_bet_from_what_is_won(tmp_path):
    story = replay(tmp_path, uncalled_bet().record).stdout
    assert "p1 has its uncalled 99-chip stake returned, and wins the 2-chip pot" in story
    assert [line.strip() for line in story.partition("Ledger of hand 1:\n")[2].splitlines()[:4]] == [
        "99 returned to p1, uncalled.",
        "Main pot of 2, open to p1, won by p1.",
        "2 from the pot to p1, by the rule last-seat.",
        "Chips afterwards: p1 101, p2 99.",
    ]


def test_the_story_and_the_ledger_call_leftovers_what_they_are(tmp_path):
    """Stellar Gas withholds the two antes, and no hand follows."""
    scribe = Scribe("cosmic", seats=2, options={"hands": 1, "powers": [], "deck": {"stellar-gas": 16}})
    while scribe.table.game.phase != "showdown":
        seat = next(iter(scribe.table.game.waiting))
        scribe.play(seat, scribe.table.game.prompt(seat).default)
    for line in ("p1 edict stellar-gas", *["p1 pass", "p2 pass"] * 2):
        scribe.play(*line.split(" ", 1))
    story = replay(tmp_path, scribe.record).stdout
    assert "1 from the pot to p2, left over and shared." in story
    assert "game-over" not in story and "game over" not in story


def test_the_ledger_has_each_pot_each_claim_and_the_rule_behind_each_chip(tmp_path):
    scribe = Scribe("cosmic", seats=6, options={"hands": 6, "powers": []}).play_out()
    settlements = [event["result"]["settlement"] for event in scribe.events if "result" in event]
    pots = [pot for each in settlements for pot in each["pots"]]
    claims = [(claim["seat"], str(claim["amount"])) for pot in pots for claim in pot["claims"]]
    payments = [(str(paid["amount"]), paid["rule"]) for each in settlements for paid in each["payments"]]

    story = replay(tmp_path, scribe.record).stdout

    assert claims and len(pots) > len(settlements)
    assert re.findall(r"(?:Main pot|Side pot \d) of (\d+)", story) == [str(pot["amount"]) for pot in pots]
    assert re.findall(r"(p\d) claims (\d+)", story) == claims
    by_rule = re.findall(r"(\d+) from .*, by the rule ([\w-]+)", story)
    left_over = [(chips, "game-over") for chips in re.findall(r"(\d+) from .*, left over and shared", story)]
    assert sorted(by_rule + left_over) == sorted(payments)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(4))
def test_each_hand_written_as_a_scenario_has_the_recorded_result(tmp_path, game, seed):
    scribe = Scribe(
        game, seed, seats=5, options={"hands": 3, "max_bet": 4} if game == "cosmic" else {}
    ).play_out()
    results = [event["result"] for event in scribe.events if "result" in event]
    for hand, result in enumerate(results, 1):
        assert play_scenario(
            replay(tmp_path, scribe.record, "--hand", hand, "--scenario").stdout
        ).results == [result]


def test_a_scenario_up_to_a_moment_lets_another_move_be_tried(tmp_path):
    scenario = replay(tmp_path, played("cockroach").record, "--at", 8, "--scenario").stdout
    takers = []
    for call in ("accept", "reject"):
        game = play_scenario(scenario)
        game.play(f"{next(iter(game.game.waiting))} {call}")
        takers += [each.seat for each in game.happenings if each.kind == "took"]
    assert len(set(takers)) == 2


def test_a_bad_record_is_shown_up_to_its_fault(tmp_path):
    done = replay(tmp_path, played("cockroach").record.replace("Sch", "sch"))
    assert done.exit_code == 1 and "After event 8:" in done.stdout and "Event 9 fails" in done.stderr


def test_a_name_cannot_reach_the_terminal_as_an_escape(tmp_path):
    scribe = played("cockroach")
    events = scribe.events
    events[1]["action"]["name"] = "\x1b[2J"
    story = replay(tmp_path, scribe.forged(events)).stdout
    assert "\\x1b[2J takes p1" in story and "\x1b" not in story


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--hand", 3), "2 hands"),
        (("--at", 0), "from 1 to"),
        (("--hand", 2, "--at", 9), "not in hand 2"),
        (("--as", "p9"), "p1 to p3"),
        (("--scenario",), "--hand"),
        (("--scenario", "--as", "p1"), "all cards up"),
    ],
)
def test_what_is_not_in_the_record_is_refused(tmp_path, arguments, words):
    done = replay(tmp_path, played("cosmic").record, *arguments)
    assert (done.exit_code, done.stdout) == (2, "") and words in done.stderr
