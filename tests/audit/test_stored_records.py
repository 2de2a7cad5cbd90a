"""Records of each format. If one fails here, so would the games that hosts have stored."""

import hashlib
import json

import pytest

from facedown.records.json_lines import text_of
from facedown.records.record import Record
from facedown.table import fold
from facedown.table.events import Action
from facedown.wire.updates import Updates
from tests.audit.make_records import FOLDER, VERBS, WITH_RECEIPTS
from tests.support.scribe import verdict_of

RECORDS = {file.name: text_of(file.read_bytes()) for file in sorted(FOLDER.glob("*.jsonl*"))}

# The start of the SHA-256 of every view in a record, as the code of the first release serialized them.
RELEASED_VIEWS = {
    "cosmic-0.jsonl.gz": "c6a1a1ac58a168e4",
    "cosmic-1.jsonl.gz": "742a83dca616a4ff",
    "cosmic-2.jsonl.gz": "7f0537ce8d679d04",
    "cosmic-3.jsonl.gz": "8f3c4744c8146cb2",
    "cosmic-4.jsonl.gz": "d5610d4475e2afeb",
    "cosmic-6.jsonl.gz": "69427c33fcf579ce",
    "cosmic.jsonl": "37e0935dfbb9f254",
}


@pytest.mark.parametrize("name", RECORDS)
def test_it_still_passes(name):
    verdict = verdict_of(RECORDS[name])
    assert verdict.status == "passed", verdict.summary


@pytest.mark.parametrize("game", WITH_RECEIPTS)
def test_its_receipt_still_agrees(game):
    verdict = verdict_of(RECORDS[f"{game}.jsonl"], text_of((FOLDER / f"{game}.receipt.gz").read_bytes()))
    assert verdict.status == "passed", verdict.summary


@pytest.mark.parametrize("name", RELEASED_VIEWS)
def test_each_viewer_is_still_shown_the_same_bytes(name):
    entries, digest = list(Record(RECORDS[name])), hashlib.sha256()
    table = fold.table_of(entries[0])
    for entry in entries:
        updates = Updates(table, fold.read(table, entry).happenings)
        for viewer in (None, *table.seating.seats):
            view = updates.message_for(viewer).view
            for payment in view.cosmic.settlement.payments:
                payment.ClearField("uncalled")  # added since
            digest.update(view.SerializeToString(deterministic=True))
    assert digest.hexdigest()[:16] == RELEASED_VIEWS[name]


def test_together_they_have_every_kind_of_event_and_move():
    actions = [json.loads(entry.data)["action"] for text in RECORDS.values() for entry in Record(text)]
    moves = {f"{action['move']} " for action in actions if "move" in action}

    assert {action["type"] for action in actions} == {
        each.model_fields["type"].default for each in Action.__args__
    }
    assert {verb for verb in VERBS if any(move.startswith(f"{verb} ") for move in moves)} == VERBS
