"""docs/fairness.md against the code, and against the verifier that follows it."""

import json
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from facedown.audit.checks import Audit
from facedown.engine import Generator
from facedown.engine.games import GAMES
from facedown.records.record import record_text
from facedown.table import events, fairness
from tests.engine.chance import looks_uniform
from tests.support.scribe import Scribe, played
from tests.support.tools import require

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/fairness.md").read_text()


def dealt(game, seed, seats=3):
    started = GAMES[game](seats, GAMES[game].read_options({}), Generator(seed))
    started.start()
    return started.position()["seats"]


def test_the_vectors():
    block = PAGE.partition("## Test vectors")[2].split("```")[1]
    given = {
        name: value.strip() for name, _, value in (line.rpartition(":") for line in block.split("\n")) if name
    }
    inputs = ("secret", "entropy of p1", "entropy of p3", "private key")
    secret, one, three, private = (bytes.fromhex(given.pop(name)) for name in inputs)
    seed, key = fairness.seed(secret, [one, b"", three]), Ed25519PrivateKey.from_private_bytes(private)
    first = fairness.link(secret, fairness.GENESIS, b'{"seq":1}')
    second = fairness.link(secret, first, b'{"seq":2}')
    words, numbers, shuffle = (Generator(seed).dice("deal") for _ in range(3))
    table, seat_key = given.pop("table"), bytes.fromhex(given.pop("private key of p1"))
    statement, seat_key = (
        fairness.head_statement(table, 2, second),
        Ed25519PrivateKey.from_private_bytes(seat_key),
    )
    move, salt = (
        fairness.move_statement(table, "p1", second, given.pop("move")),
        bytes.fromhex(given.pop("salt")),
    )

    assert given == {
        "commitment": fairness.commitment(secret).hex(),
        "seed": seed.hex(),
        'first words for "deal"': " ".join(str(words.below(2**32)) for _ in range(3)),
        "below(3000000000), 4 times": " ".join(str(numbers.below(3_000_000_000)) for _ in range(4)),
        "shuffle of 0 to 9": " ".join(shuffle.shuffled("0123456789")),
        "cockroach, cards of p1": " ".join(dealt("cockroach", seed)[0]["hand"]),
        "cosmic, powers": " ".join(seat["power"] for seat in dealt("cosmic", seed)),
        "cosmic, cards of p1": " ".join(dealt("cosmic", seed)[0]["hand"]),
        'hash of {"seq":1}': first.hex(),
        'then of {"seq":2}': second.hex(),
        "host key": key.public_key().public_bytes_raw().hex(),
        "signature of that head": key.sign(statement).hex(),
        "public key of p1": seat_key.public_key().public_bytes_raw().hex(),
        "signature of that move": seat_key.sign(move).hex(),
        'text hash of "Zoë"': fairness.text_hash("Zoë", salt),
    }


def test_the_page_names_every_action_and_its_keys():
    for action in events.Action.__args__:
        [row] = [
            line
            for line in PAGE.split("\n")
            if line.startswith(f"| `{action.model_fields['type'].default}` |")
        ]
        assert all(f"`{name}`" in row for name in action.model_fields.keys() - {"type"}), row


def test_one_seat_s_entropy_sends_a_card_anywhere_in_the_deck_whatever_the_host_chose():
    entropies = (number.to_bytes(16) for number in range(2600))
    decks = [
        Generator(fairness.seed(bytes(32), [each, b"", b""])).dice("deal").shuffled(range(104))
        for each in entropies
    ]
    for card in (0, 51, 103):
        assert looks_uniform([deck.index(card) for deck in decks], range(104))
    assert looks_uniform([deck[0] for deck in decks], range(104))


def verify(tmp_path, record):
    (file := tmp_path / "record.jsonl").write_text(record, newline="")
    command = [require("node"), ROOT / "examples/verifier/verify.mjs", file]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("game", "seats", "bots", "options"),
    [
        ("cockroach", 3, 0, {"losing_count": 2}),
        ("cockroach", 7, 2, {"losing_count": 2, "deck": "jokers"}),
        ("cockroach", 12, 1, {"losing_count": 2, "deck": "creatures"}),
        ("cosmic", 8, 3, {"hands": 2}),
        ("cosmic", 3, 0, {"hands": 1, "powers": ["trader", "connoisseur", "anti-matter"]}),
        ("cosmic", 2, 0, {"hands": 1, "powers": ["connoisseur", "aura"], "deck": {"C": 9, "40": 5, "6": 6}}),
        ("cosmic", 2, 1, {"hands": 1, "powers": []}),
    ],
)
def test_the_verifier_agrees_on_chain_signatures_and_first_deal(tmp_path, game, seats, bots, options):
    scribe = Scribe(game, seats=seats, bots=bots, options=options)
    deal = scribe.table.game.position()["seats"]
    scribe.play_out()

    found = json.loads(verify(tmp_path, "\ufeff" + scribe.record.replace("\n", "\r\n\r\n")).stdout)

    verdict = Audit(scribe.table.id).run(scribe.entries)
    assert (found["events"], found["hash"]) == (verdict.events, verdict.hash.hex())
    assert found["signatures"] == len(verdict.hands)
    assert [(seat["hand"], seat.get("power") or "none") for seat in found["first_deal"]] == [
        (seat["hand"], seat.get("power", "none")) for seat in deal
    ]


def test_the_verifier_refuses_what_the_audit_refuses(tmp_path):
    scribe = played("cosmic")
    *entries, last = scribe.entries
    hand_end = next(entry.seq for entry in entries if entry.signature)
    wrong_entropy = scribe.events
    wrong_entropy[3]["action"]["entropy"] = "ab" * 16

    assert verify(tmp_path, scribe.record).returncode == 0
    assert verify(tmp_path, "hello").returncode == 2
    for record, seq in (
        (scribe.record.replace("Seat 2", "Seat 9"), 3),
        (record_text(scribe.table.id, [*entries, last._replace(signature=bytes(64))]), last.seq),
        (record_text(scribe.table.id, entries[:hand_end]), hand_end + 1),
        (scribe.forged(wrong_entropy), 4),
    ):
        done = verify(tmp_path, record)
        assert done.returncode == 1 and done.stderr.startswith(f"Event {seq} fails"), done.stderr
