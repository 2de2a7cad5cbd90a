"""Records from the first release. If one fails here, so would the games that hosts have stored."""

import json

import pytest

from facedown.engine.games import GAMES
from facedown.records.json_lines import text_of
from facedown.records.record import Record
from facedown.table.events import Action
from tests.audit.make_records import FOLDER, VERBS
from tests.support.scribe import verdict_of

RECORDS = {file.name: text_of(file.read_bytes()) for file in sorted(FOLDER.glob("*.jsonl*"))}


@pytest.mark.parametrize("name", RECORDS)
def test_it_still_passes(name):
    verdict = verdict_of(RECORDS[name])
    assert verdict.status == "passed", verdict.summary


@pytest.mark.parametrize("game", GAMES)
def test_its_receipt_still_agrees(game):
    verdict = verdict_of(RECORDS[f"{game}.jsonl"], text_of((FOLDER / f"{game}.receipt.gz").read_bytes()))
    assert verdict.status == "passed", verdict.summary


def test_together_they_have_every_kind_of_event_and_move():
    actions = [json.loads(entry.data)["action"] for text in RECORDS.values() for entry in Record(text)]
    moves = {f"{action['move']} " for action in actions if "move" in action}

    assert {action["type"] for action in actions} == {
        each.model_fields["type"].default for each in Action.__args__
    }
    assert {verb for verb in VERBS if any(move.startswith(f"{verb} ") for move in moves)} == VERBS
