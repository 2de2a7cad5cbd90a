"""A dishonest host at a table of players: its record fails, or passes with the remark that gives it away."""

import pytest

from facedown.records.record import record_text
from facedown.table import events, fairness
from facedown.table.new_events import NewEvent
from tests.audit.test_cheating import assert_fails, first
from tests.support.scribe import Scribe, verdict_of
from tests.support.signers import Signers


def remarks(verdict):
    assert verdict.status == "passed", verdict.summary
    return [(remark.kind, remark.seq, remark.seats) for remark in verdict.remarks]


def test_a_signed_game_passes_without_a_remark():
    scribe = Signers().reveal("p3")
    scribe.move(spell=str.upper)
    assert remarks(verdict_of(scribe.play_out().record, scribe.receipt)) == []


def test_only_an_event_that_needs_it_has_format_2():
    plain, signed = Scribe("cosmic").play_out(), Signers().close()
    assert {event["v"] for event in plain.events} == {1} and '"version":1' in plain.record
    assert [event["v"] for event in signed.events] == [1, 2, 2, 2, 1, 1, 1] and '"version":2' in signed.record


@pytest.mark.parametrize(
    ("forgery", "words"),
    [
        ({"move": "reject"}, "not signed by the key"),
        ({"move": "reject", "sent": "accept"}, "not the one that"),
        ({"asked_hash": "00" * 32}, "another prompt"),
    ],
)
def test_an_invented_move_fails_with_no_receipt(forgery, words):
    scribe = Signers().reveal("p3")
    scribe.move()
    scribe.move()
    stored = scribe.events
    assert stored[-1]["action"]["move"] == "accept"
    stored[-1]["action"] |= forgery
    assert_fails(verdict_of(scribe.forged(stored)), 9, words)


def test_a_move_without_its_signature_fails():
    scribe = Signers().reveal("p3").play_out()
    stored = scribe.events
    move = first(stored)
    move |= {"v": 1, "action": {"type": "moved", "move": move["action"]["move"]}}
    assert_fails(verdict_of(scribe.forged(stored)), move["seq"], "p1 has a key")


def test_a_signature_does_not_fit_a_rewritten_history():
    scribe = Signers().reveal("p3").play_out()
    stored = scribe.events
    stored.insert(6, {"v": 1, "at": stored[5]["at"], "cause": "admin", "action": {"type": "inspected"}})
    assert_fails(verdict_of(scribe.forged(stored)), 9, "another prompt")


def test_a_key_that_is_swapped_in_play_is_remarked_and_its_moves_are_not_the_receipt_s():
    scribe = Signers().reveal("p3")
    scribe.write(NewEvent("player", events.Rekeyed(public_key=scribe.new_key("p1")), "p1"))
    scribe.move()
    scribe.noted = [line for line in scribe.noted if "sent" not in line]

    verdict, said = scribe.close().judged()

    assert remarks(verdict) == [("rekeyed", 8, ["p1"])]
    assert "does not have the seat's moves at event 9" in said


def test_a_key_that_is_swapped_at_the_join_fails_the_receipt():
    scribe = Signers().reveal("p3").close()
    scribe.noted[0]["public_key"] = scribe.new_key("p1")
    assert_fails(verdict_of(scribe.record, scribe.receipt), 4, "not been given the key")


def test_a_seat_that_is_given_to_another_player_fails_the_receipt():
    scribe = Signers().reveal("p3").close()
    scribe.noted[0]["player_id"] = "z" * 24
    assert_fails(verdict_of(scribe.record, scribe.receipt), 4, "has not joined with the player")


def test_a_dropped_reveal_is_remarked_and_the_deal_does_without_it():
    scribe = Signers().stop_waiting()
    honest = Signers().reveal("p3")
    assert scribe.table.game.position() != honest.table.game.position()
    assert remarks(verdict_of(scribe.close().record)) == [("entropy-left-out", 7, ["p3"])]


def test_a_reveal_is_not_dropped_before_it_is_due():
    scribe = Signers().stop_waiting()
    stored = scribe.events
    stored[6]["at"] -= 1
    assert_fails(verdict_of(scribe.forged(stored)), 7, "1 ms before it was due")


def test_a_reveal_is_not_dropped_at_a_strict_table():
    scribe = Signers().stop_waiting()
    stored = scribe.events
    stored[0] |= {"v": 2, "action": stored[0]["action"] | {"strict_deal": True}}
    assert_fails(verdict_of(scribe.forged(stored)), 7, "does not allow")


def test_a_full_table_s_seat_does_not_change_hands():
    scribe = Signers()
    removed = {"v": 1, "at": scribe.now, "cause": "owner", "seat": "p3", "action": {"type": "removed"}}
    assert_fails(verdict_of(scribe.forged([*scribe.events, removed])), 7, "no longer change hands")


def test_erased_texts_leave_the_record_and_the_receipt_sound():
    scribe = Signers().reveal("p3")
    scribe.chat("p2", "a secret")
    scribe.write(NewEvent("player", events.Left(), "p2"))
    scribe.close()
    kept = [each.with_text(None) if each.seq in (3, 8) else each for each in scribe.entries]
    erased = record_text(scribe.table.id, kept)

    assert "a secret" in scribe.record and "a secret" not in erased
    assert not any(b"a secret" in entry.data for entry in scribe.entries)
    assert remarks(verdict_of(erased, scribe.receipt)) == [("erased", 3, ["p2"])]


def test_an_altered_text_or_salt_fails():
    scribe = Signers().reveal("p3")
    scribe.chat("p2", "well played")
    record, salt = scribe.close().record, scribe.entries[7].text.salt.hex()
    for altered in (
        record.replace("well played", "I cheated"),
        record.replace(salt, "00" * fairness.SALT_BYTES),
    ):
        assert_fails(verdict_of(altered), 8, "does not have the hash")


def test_each_act_that_weakens_the_proof_is_remarked():
    scribe = Scribe("cockroach", bots=1)
    scribe.write(NewEvent("admin", events.Inspected()))
    scribe.write(NewEvent("owner", events.Reissued(token_hash="cd" * 32), "p2"))
    scribe.write(NewEvent("admin", events.Inspected()))
    scribe.write(NewEvent("clock", events.Extended()), scribe.table.due[0] + 60_000)

    verdict = verdict_of(scribe.play_out().record)

    assert remarks(verdict) == [
        ("unsigned", 5, ["p1", "p2"]),
        ("inspected", 6, []),
        ("reissued", 7, ["p2"]),
        ("extended", 9, []),
    ]
    assert verdict.remarks[1].text.endswith("2 events, the last of them 8.")
