"""The JavaScript verifier on records of format 2: it must pass, fail and remark as the audit does."""

import json
import subprocess
from hashlib import sha512

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from facedown.table import events, fairness
from facedown.table.entries import Text
from facedown.table.new_events import NewEvent, new_move
from facedown.table.refusals import Refusal
from tests.audit.test_fairness_page import PAGE, ROOT, verify
from tests.support.scribe import Scribe, verdict_of
from tests.support.tools import require
from tests.support.weak_keys import WEAK_KEYS

ORDER = 2**252 + 27742317777372353535851937790883648493


class Signers(Scribe):
    """Cockroach Poker for three players with keys. They have joined, and all but p3 have revealed."""

    def __init__(self):
        super().__init__("cockroach", joining=False)
        self.keys, self.entropies = {}, {seat: self.random.randbytes(32) for seat in ("p1", "p2", "p3")}
        for seat, entropy in self.entropies.items():
            name = Text(f"Zoë {seat}", self.random.randbytes(16))
            joined = events.Joined(
                name="",
                text_hash=fairness.text_hash(*name),
                token_hash=self.random.randbytes(32).hex(),
                entropy_hash=fairness.commitment(entropy).hex(),
                player_id="abc"[len(self.keys)] * 24,
                generation=0,
                public_key=self.new_key(seat),
                allow_missing_reveal=True,
            )
            self.write(NewEvent("player", joined, seat, text=name))
        self.reveal("p1").reveal("p2")

    def new_key(self, seat):
        self.keys[seat] = Ed25519PrivateKey.from_private_bytes(self.random.randbytes(32))
        return self.keys[seat].public_key().public_bytes_raw().hex()

    def reveal(self, seat):
        self.write(NewEvent("player", events.Revealed(entropy=self.entropies[seat].hex()), seat))
        return self

    def stop_waiting(self):
        self.write(NewEvent("clock", events.EntropyLeftOut()), self.table.due[0])
        return self

    def move(self, spell=str):
        [(seat, asked)] = self.table.asked.items()
        move = self.table.check_move(seat, self.table.game.prompt(seat).default)
        if not self.table.seating.players[seat].public_key:
            return self.write(new_move("player", seat, move))
        sent = spell(move.text)
        signature = self.keys[seat].sign(fairness.move_statement(self.table.id, seat, asked.hash, sent))
        parts = {"asked_hash": asked.hash.hex(), "signature": signature.hex()}
        moved = events.Moved(move=move.text, sent=None if sent == move.text else sent, **parts)
        return self.write(NewEvent("player", moved, seat))

    def close(self):
        self.write(NewEvent("owner", events.Closed(reason="owner")))
        return self


def agreed(tmp_path, record):
    done, verdict = verify(tmp_path, record), verdict_of(record)
    assert (done.returncode, verdict.status) == (0, "passed"), done.stderr + verdict.summary
    found = json.loads(done.stdout)
    remarks = {(each["kind"], each.get("seat")) for each in found["remarks"]}
    assert remarks == {(each.kind, seat) for each in verdict.remarks for seat in each.seats or [None]}
    return found


def without_texts(record):
    lines = (json.loads(line) for line in record.splitlines())
    return "".join(json.dumps({k: line[k] for k in line.keys() - {"text", "salt"}}) + "\n" for line in lines)


def test_a_signed_game_passes_with_no_remark_until_its_texts_are_erased(tmp_path):
    scribe = Signers().reveal("p3")
    scribe.move(spell=str.upper)
    scribe.play_out()
    moves = [event for event in scribe.events if event["action"]["type"] == "moved"]
    first = moves[0]["action"]["move"]

    found = agreed(tmp_path, scribe.record)

    assert (found["signed_moves"], found["remarks"]) == (len(moves), [])
    assert found["respelled"] == [{"seq": 8, "seat": "p1", "sent": first.upper(), "move": first}]
    assert agreed(tmp_path, without_texts(scribe.record))["remarks"] == [
        {"kind": "erased", "seq": number + 1, "seat": f"p{number}"} for number in (1, 2, 3)
    ]


def test_moves_are_checked_under_the_key_of_their_time(tmp_path):
    scribe = Signers().reveal("p3")
    scribe.move()
    scribe.write(NewEvent("player", events.Rekeyed(public_key=scribe.new_key("p1")), "p1"))
    scribe.write(NewEvent("player", events.Rekeyed(), "p2"))
    assert agreed(tmp_path, scribe.play_out().record)["remarks"] == [
        {"kind": "rekeyed", "seq": 9, "seat": "p1"},
        {"kind": "rekeyed", "seq": 10, "seat": "p2"},
        {"kind": "unsigned", "seq": 10, "seat": "p2"},
    ]


@pytest.mark.parametrize("leaves", [False, True])
def test_the_deal_does_without_entropy_that_was_left_out(tmp_path, leaves):
    scribe = Signers()
    scribe.write(NewEvent("player", events.Left(), "p3")) if leaves else scribe.stop_waiting()
    deal = [{"hand": seat["hand"]} for seat in scribe.table.game.position()["seats"]]
    found = agreed(tmp_path, scribe.close().record)
    assert found["remarks"] == [{"kind": "entropy-left-out", "seq": 7, "seat": "p3"}]
    assert found["first_deal"] == deal


@pytest.mark.parametrize("has_left", [False, True])
def test_a_bot_may_stand_in_for_a_banned_player_alone(tmp_path, has_left):
    scribe = Signers().reveal("p3")
    [(seat, _)] = scribe.table.asked.items()
    move = scribe.table.check_move(seat, scribe.table.game.prompt(seat).default)
    stand_in = NewEvent("bot", events.Moved(move=move.text, stand_in=True), seat, move)
    if has_left:
        scribe.write(NewEvent("player", events.Left(), seat))
    with pytest.raises(Refusal, match="No bot may stand in"):
        scribe.write(stand_in, scribe.table.due[0])
    scribe.write(NewEvent("admin", events.Banned(player_id=scribe.table.seating.players[seat].player_id)))
    scribe.write(stand_in, scribe.table.due[0])
    remarks = agreed(tmp_path, scribe.close().record)["remarks"]
    assert [(each["kind"], each["seat"]) for each in remarks] == [("banned", seat), ("stood-in", seat)]


def refused_at(tmp_path, record):
    done, verdict = verify(tmp_path, record), verdict_of(record)
    assert done.returncode == 1 and done.stderr.startswith(f"Event {verdict.failed_seq} fails"), done.stderr
    return verdict.failed_seq, done.stderr


def changed(scribe, seq, **keys):
    """The host's own record up to that event, whose action has other keys. None takes a key out."""
    stored = scribe.events[:seq]
    action = {key: value for key, value in (stored[-1]["action"] | keys).items() if value is not None}
    stored[-1]["action"] = action
    return stored


def test_a_move_that_the_seat_did_not_sign_fails(tmp_path):
    scribe = Signers().reveal("p3").play_out()
    moves = [event for event in scribe.events if event["action"].get("move") == "accept"]
    first, later = next(
        (a, b) for a in moves for b in moves if a["seat"] == b["seat"] and a["seq"] < b["seq"]
    )
    unsigned = changed(scribe, first["seq"], signature=None, asked_hash=None)
    unsigned[-1]["v"] = 1
    for stored, why in (
        (changed(scribe, first["seq"], move="challenge"), "not signed by the key"),
        (unsigned, "not signed by the key"),
        (changed(scribe, later["seq"], **first["action"]), "signed for another prompt"),
    ):
        seq, message = refused_at(tmp_path, scribe.forged(stored))
        assert seq == len(stored) and why in message


def test_an_altered_text_fails(tmp_path):
    record = Signers().close().record
    assert refused_at(tmp_path, record.replace(r"Zo\u00eb p2", "Zoe p2"))[0] == 3


@pytest.mark.parametrize("change", [(1, {"strict_deal": True}), (3, {"allow_missing_reveal": None})])
def test_entropy_may_not_be_left_out_against_the_table_s_will(tmp_path, change):
    scribe, (seq, keys) = Signers().stop_waiting(), change
    stored = changed(scribe, seq, **keys) + scribe.events[seq:]
    stored[seq - 1]["v"] = 2
    assert refused_at(tmp_path, scribe.forged(stored))[0] == 7


@pytest.mark.parametrize("key", WEAK_KEYS.values(), ids=WEAK_KEYS)
def test_a_weak_key_fails_wherever_it_stands(tmp_path, key):
    scribe = Signers()
    scribe.write(NewEvent("player", events.Rekeyed(), "p1"))
    for seq, name in ((1, "host_key"), (2, "public_key"), (7, "public_key")):
        failed, message = refused_at(tmp_path, scribe.forged(changed(scribe, seq, **{name: key})))
        assert failed == seq and "small order or not canonical" in message


def test_a_later_version_of_the_rules_is_dealt_alike(tmp_path):
    scribe = Scribe("cosmic", options={"hands": 1, "redeal_powers": True})
    assert scribe.table.created.rules > 1
    deal = [{"hand": seat["hand"], "power": seat["power"]} for seat in scribe.table.game.position()["seats"]]
    assert agreed(tmp_path, scribe.play_out().record)["first_deal"] == deal


VECTORS = """
import * as fairness from "./fairness.mjs";
import { isSoundKey } from "./keys.mjs";
const given = JSON.parse(process.argv[1]);
const bytes = (name) => fairness.fromHex(given[name]);
const [key, hash] = [bytes("public key of p1"), bytes('then of {"seq":2}')];
const holdsFor = (seat) => fairness.isSigned(
  key, fairness.moveStatement(given.table, seat, hash, given.move), bytes("signature of that move"));
const head = fairness.headStatement(given.table, 2, hash);
console.log(JSON.stringify([
  isSoundKey(key) && isSoundKey(bytes("host key")),
  fairness.isSigned(bytes("host key"), head, bytes("signature of that head")),
  holdsFor("p1"),
  holdsFor("p2"),
  fairness.textHash("Zoë", bytes("salt")).toString("hex"),
]));
"""


def test_the_verifier_meets_the_vectors():
    lines = PAGE.partition("## Test vectors")[2].split("```")[1].split("\n")
    given = {name: value.strip() for name, _, value in (line.rpartition(":") for line in lines)}
    command = [require("node"), "--input-type=module", "--eval", VECTORS, json.dumps(given)]
    printed = subprocess.check_output(command, cwd=ROOT / "examples/verifier")
    assert json.loads(printed) == [True, True, True, False, given['text hash of "Zoë"']]


def test_a_signature_whose_r_is_the_identity_fails(tmp_path):
    scribe = Signers().reveal("p3")
    scribe.move()
    key, moved = scribe.keys["p1"], scribe.events[-1]["action"]
    statement = fairness.move_statement(scribe.table.id, "p1", scribe.entries[-2].hash, moved["move"])
    identity = bytes.fromhex(WEAK_KEYS["the identity"])
    scalar = int.from_bytes(sha512(key.private_bytes_raw()).digest()[:32], "little") & 2**254 - 8 | 2**254
    challenge = sha512(identity + key.public_key().public_bytes_raw() + statement).digest()
    signature = identity + (int.from_bytes(challenge, "little") * scalar % ORDER).to_bytes(32, "little")
    key.public_key().verify(signature, statement)  # OpenSSL, on which Node's crypto is built, takes it
    assert refused_at(tmp_path, scribe.forged(changed(scribe, 8, signature=signature.hex())))[0] == 8
