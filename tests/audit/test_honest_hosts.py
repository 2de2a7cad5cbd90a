"""Receipts that must not accuse an honest host, and the lies that they still catch."""

import pytest
from google.protobuf.json_format import MessageToDict

from facedown.table import events, fold
from facedown.table.new_events import NewEvent
from facedown.wire.updates import Updates
from tests.support.scribe import Scribe
from tests.support.signers import Signers


def seq_of(line):
    return line["update"]["seq"] if "update" in line else None


def moves_of_p1(scribe):
    return [each["seq"] for each in scribe.events if each.get("seat") == "p1" and "move" in each["action"]]


def lines_from(scribe, seq):
    return scribe.noted[list(map(seq_of, scribe.noted)).index(seq) :]


def as_spectator(scribe, since):
    """Turns the receipt into that of a stream which went on without its token."""
    del scribe.noted[-len(lines_from(scribe, since)) :]
    table = fold.table_of(scribe.entries[0])
    for entry in scribe.entries:
        update = Updates(table, fold.read(table, entry).happenings).message_for(None)
        scribe.noted += [{"update": MessageToDict(update)}] * (entry.seq >= since)


@pytest.mark.parametrize("is_reissued", [True, False])
def test_a_spectator_s_updates_agree_only_after_a_reissue(is_reissued):
    scribe = Scribe("cockroach")
    scribe.write(NewEvent("owner", events.Reissued(token_hash="cd" * 32), "p1" if is_reissued else "p2"))
    as_spectator(scribe.play_out(), since=8)

    verdict, said = scribe.judged()

    assert (verdict.status, verdict.failed_seq) == (("passed", None) if is_reissued else ("failed", 8))
    assert "covers events 1 to 7 of" in said


@pytest.mark.parametrize("has_entropy", [True, False])
def test_a_second_device_s_receipt_is_judged_on_its_own_part(has_entropy):
    scribe = Scribe("cockroach", options={}).play_out()
    earlier, last = moves_of_p1(scribe)[:2], scribe.table.seq
    pinned = scribe.noted[0] | ({} if has_entropy else {"entropy": ""})
    scribe.noted = [pinned, *lines_from(scribe, earlier[1])]

    verdict, said = scribe.judged()

    assert verdict.status == "passed", verdict.summary
    assert f"It covers events {earlier[1]} to {last} of {last}." in said
    assert f"does not have the seat's moves at events {earlier[0]}" in said


def test_a_part_of_a_game_is_still_held_to_its_cards():
    scribe = Scribe("cockroach", options={}).play_out()
    scribe.noted = [scribe.noted[0], *lines_from(scribe, 12)]
    scribe.noted[1]["update"]["view"]["cockroach"]["hand"].pop()
    assert scribe.judged()[0].failed_seq == 12


def test_a_move_that_was_altered_as_the_stream_ended_still_fails():
    scribe = Scribe("cockroach")
    scribe.move()
    sent = scribe.noted[-2]["sent"]
    scribe.noted.pop()
    _, target, rest = scribe.events[-1]["action"]["move"].split(maxsplit=2)
    sent.pop("move", None)
    sent["text"] = f"offer {'p3' if target == 'p2' else 'p2'} {rest}"
    assert scribe.judged()[0].failed_seq == 8


def test_a_player_s_device_that_only_watched_does_not_accuse_the_host():
    scribe = Signers().reveal("p3").play_out()
    scribe.noted = [line for line in scribe.noted if "sent" not in line]
    verdict, said = scribe.judged()
    assert verdict.status == "passed" and "0 moves" in said and "were not checked" in said


@pytest.mark.parametrize(("version", "status"), [(1, "passed"), (2, "failed")])
def test_only_version_1_may_lack_the_fields_that_came_after_it(version, status):
    scribe = Signers().reveal("p3").close()
    scribe.noted[0]["version"] = version
    for line in scribe.noted[1:]:
        line["update"].get("prompt", {}).pop("askedHash", None)
        for player in line["update"].get("table", {}).get("players", ()):
            for key in ("playerId", "publicKey", "allowMissingReveal"):
                player.pop(key, None)
    assert scribe.judged()[0].status == status
