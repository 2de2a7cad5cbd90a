"""A dishonest host has the secret and the key, so its chain and signatures are always valid."""

from copy import deepcopy

import pytest

from facedown.engine.games import GAMES
from facedown.table import fairness
from facedown.table.events import Closed, Filled, Joined, Left, Revealed
from facedown.table.new_events import NewEvent, new_move
from tests.support.scribe import CLOCKS, Scribe, json_lines, played, verdict_of

both_games = pytest.mark.parametrize("game", GAMES)


def first(events, cause="player", kind="moved", seat=None):
    return next(
        each
        for each in events
        if (each["cause"], each["action"]["type"]) == (cause, kind) and seat in (None, each.get("seat"))
    )


def assert_fails(verdict, seq, words):
    assert (verdict.status, verdict.failed_seq) == ("failed", seq), verdict.summary
    assert words in verdict.summary


@both_games
def test_an_honest_host_passes_even_against_the_receipt(game):
    scribe = played(game)
    assert scribe.forged(scribe.events) == scribe.record
    assert verdict_of(scribe.record, scribe.receipt).status == "passed"


@both_games
@pytest.mark.parametrize("seed", range(3))
def test_a_stacked_deck(game, seed, monkeypatch):
    with monkeypatch.context() as cheating:
        cheating.setattr(fairness, "seed", lambda *_: b"a deal that suits the host")
        scribe = Scribe(game, seed, options={} if game == "cockroach" else None).play_out()

    assert verdict_of(scribe.record).status == "failed"
    assert_fails(verdict_of(scribe.record, scribe.receipt), 7, "p1 was shown other cards")


def test_only_a_receipt_shows_a_stacked_deck_that_changed_no_move_and_no_result(monkeypatch):
    with monkeypatch.context() as cheating:
        cheating.setattr(fairness, "seed", lambda *_: b"a deal that suits the host")
        scribe = Scribe("cockroach")
    scribe.write(NewEvent("admin", Closed(reason="admin")))

    assert verdict_of(scribe.record).status == "passed"
    assert_fails(verdict_of(scribe.record, scribe.receipt), 7, "p1 was shown other cards")


@both_games
def test_a_secret_that_was_not_committed_to(game):
    events = played(game).events
    events[0]["action"]["secret"] = "ab" * 32
    assert_fails(verdict_of(played(game).forged(events)), 1, "commitment")


@both_games
def test_entropy_that_was_not_promised(game):
    reveal = first(events := played(game).events, kind="revealed")
    reveal["action"]["entropy"] = "ab" * 32
    assert_fails(verdict_of(played(game).forged(events)), reveal["seq"], "entropy")


@pytest.mark.parametrize(
    ("game", "move", "words"),
    [("cockroach", "offer p1 2 as 2", "another seat"), ("cosmic", "bet 9999", "cannot bet")],
)
def test_an_illegal_move(game, move, words):
    event = first(events := played(game).events)
    event["action"]["move"] = move
    assert_fails(verdict_of(played(game).forged(events)), event["seq"], words)


def test_a_move_out_of_turn():
    event = first(events := played("cockroach").events)
    event["seat"] = "p3"
    assert_fails(verdict_of(played("cockroach").forged(events)), event["seq"], "not the turn of p3")


@both_games
@pytest.mark.parametrize(("shift", "words"), [(-4, "1 ms before its deadline"), (CLOCKS.grace, "extension")])
def test_a_time_out_that_is_early_or_follows_an_outage(game, shift, words):
    event = first(events := played(game).events, "clock")
    event["at"] += shift
    assert_fails(verdict_of(played(game).forged(events)), event["seq"], words)


def test_a_time_out_that_plays_another_move():
    event = first(events := played("cockroach").events, "clock")
    event["action"]["move"] = "reject"
    assert_fails(verdict_of(played("cockroach").forged(events)), event["seq"], "default move")


def test_a_wrong_payout():
    events = played("cosmic").events
    event = next(each for each in events if "result" in each)
    event["result"]["chips"]["p1"] -= 1
    event["result"]["chips"]["p2"] += 1
    assert_fails(verdict_of(played("cosmic").forged(events)), event["seq"], "recorded result")


def test_a_wrong_loser():
    events = played("cockroach").events
    events[-1]["result"]["loser"] = "p1" if events[-1]["result"]["loser"] != "p1" else "p2"
    assert_fails(verdict_of(played("cockroach").forged(events)), len(events), "recorded result")


@both_games
def test_a_game_that_is_declared_over_early(game):
    events = played(game).events
    ending = events[9] | {"result": events[-1]["result"]}
    assert_fails(verdict_of(played(game).forged([*events[:9], ending])), 10, "recorded result")


@both_games
def test_a_record_under_another_key(game):
    scribe = played(game)
    assert verdict_of(scribe.record, keys=["ab" * 32, scribe.table.created.host_key]).status == "passed"
    assert_fails(verdict_of(scribe.record, keys=["ab" * 32]), 1, "not the one expected")


@both_games
def test_history_that_was_rewritten_passes_alone_but_not_against_a_signed_head(game):
    scribe = played(game)
    chat = first(events := scribe.events, kind="chatted")
    chat["action"]["text"] = "I give up."
    head = scribe.entries[chat["seq"]]
    signed = {"seq": head.seq, "hash": head.hash.hex(), "signature": scribe.sign(head.seq, head.hash).hex()}
    sent = [line for line in scribe.noted if "update" not in line]
    forged = scribe.forged(events)

    assert verdict_of(forged).status == "passed"
    assert_fails(verdict_of(forged, json_lines([*sent, {"head": signed}])), head.seq, "history was rewritten")
    assert_fails(verdict_of(forged, scribe.receipt), chat["seq"], "another hash")


@both_games
def test_a_whole_other_game_under_the_same_id(game):
    scribe, other = played(game), Scribe(game, seed=1).play_out()
    events = other.events
    events[0]["action"] |= {"table": scribe.table.id, "host_key": scribe.table.created.host_key}
    forged = scribe.forged(events)

    assert verdict_of(forged).status == "passed"
    assert_fails(verdict_of(forged, scribe.receipt), 1, "commitment is not the one that p1 joined under")


@both_games
def test_an_ending_that_was_replaced(game):
    scribe = played(game)
    closed = {
        "v": 1,
        "at": scribe.events[10]["at"],
        "cause": "admin",
        "action": {"type": "closed", "reason": "admin"},
    }
    late = [line for line in scribe.noted if line.get("update", {}).get("seq") != 11]
    assert_fails(
        verdict_of(scribe.forged([*scribe.events[:10], closed]), json_lines(late)), 11, "was shown event"
    )


@both_games
def test_a_move_that_the_seat_never_sent(game):
    scribe = Scribe(game)
    default = scribe.table.check_move("p1", scribe.table.game.prompt("p1").default)
    scribe.write(new_move("player", "p1", default))
    seq = scribe.table.seq
    scribe.play_out()

    assert verdict_of(scribe.record).status == "passed"
    assert_fails(verdict_of(scribe.record, scribe.receipt), seq, f"p1 play '{default.text}'")


def test_another_move_than_the_seat_sent():
    scribe = played("cockroach")
    noted = deepcopy(scribe.noted)
    sent = next(line["sent"] for line in noted if "sent" in line)
    move = first(scribe.events, seat="p1")["action"]["move"]
    sent.pop("move", None)
    sent["text"] = f"{move.rpartition(' ')[0]} {'K' if move.endswith('A') else 'A'}"
    assert_fails(verdict_of(scribe.record, json_lines(noted)), 8, "its receipt does not have")


@pytest.mark.parametrize("part", ["view", "cards", "text"])
def test_other_cards_than_the_record_has(part):
    scribe = played("cockroach")
    noted = deepcopy(scribe.noted)
    update = next(line["update"] for line in noted if "view" in line.get("update", {}))
    dealt = update["happenings"][-1]
    if part == "text":
        dealt["text"] = dealt["text"].replace(" 2 ", " A ", 1)
    else:
        (update["view"]["cockroach"]["hand"] if part == "view" else dealt["cards"])[0] = (
            "RANK_A" if part == "view" else "A"
        )
    assert_fails(verdict_of(scribe.record, json_lines(noted)), update["seq"], "p1 was shown other")


def test_a_sentence_in_other_words_is_no_lie():
    scribe = played("cockroach")
    reworded = scribe.receipt.replace("is dealt", "gets the cards")
    assert reworded != scribe.receipt and verdict_of(scribe.record, reworded).status == "passed"


def test_entropy_that_the_host_left_out():
    scribe = played("cockroach")
    pinned = scribe.noted[0] | {"entropy": "cd" * 32}
    assert_fails(verdict_of(scribe.record, json_lines([pinned])), 4, "has not joined with the entropy")


def test_a_receipt_cannot_frame_the_host_with_a_signature_of_its_own():
    scribe = played("cockroach")
    head = {"head": {"seq": 2, "hash": "ab" * 32, "signature": "cd" * 64}}
    verdict = verdict_of(scribe.record, json_lines([*scribe.noted, head]))
    assert_fails(verdict, 2, "not the host's")
    assert "rewritten" not in verdict.summary


@both_games
def test_each_client_of_a_seat_answers_for_its_own_part(game):
    scribe = played(game)
    pinned, *lines = scribe.noted
    halves = json_lines([pinned, *lines[:12]]), json_lines([pinned | {"entropy": ""}, *lines[12:]])
    for given in (halves[:1], halves[1:], halves):
        assert verdict_of(scribe.record, *given).status == "passed"


def test_a_receipt_does_not_answer_for_whoever_took_the_seat_next():
    scribe = Scribe("cockroach", joining=False)
    entropy, other = bytes.fromhex(scribe.noted[0]["entropy"]), bytes(16)
    for name, sent in (("First", entropy), ("Second", other)):
        joined = Joined(name=name, token_hash="ab" * 32, entropy_hash=fairness.commitment(sent).hex())
        scribe.write(NewEvent("player", joined, "p1"))
        if name == "First":
            scribe.write(NewEvent("player", Left(), "p1"))
            receipt = scribe.receipt
    scribe.write(NewEvent("owner", Filled(bot="random")))
    scribe.write(NewEvent("player", Revealed(entropy=other.hex()), "p1"))
    scribe.move()
    scribe.write(NewEvent("owner", Closed(reason="owner")))

    verdict = verdict_of(scribe.record, receipt)
    assert verdict.status == "passed" and "its owner closed it" in verdict.summary
