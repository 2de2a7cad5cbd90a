"""A checkpoint is plain data, from which play goes on as if from the first event."""

import json
import pickle

import pytest

from facedown.records.json_lines import text_of
from facedown.records.record import Record
from facedown.table import checkpoints, fold
from facedown.table.plain_data import NotPlain, from_plain, to_plain
from facedown.table.seating import Player
from facedown.wire.updates import Updates
from tests.audit.make_records import FOLDER

RECORDS = sorted(FOLDER.glob("*.jsonl*"))


@pytest.mark.parametrize("file", RECORDS, ids=lambda file: file.name)
def test_a_table_that_is_thawed_again_and_again_shows_every_seat_the_same(file):
    entries = list(Record(text_of(file.read_bytes())))
    straight, thawed = fold.table_of(entries[0]), fold.table_of(entries[0])
    for entry in entries:
        if entry.seq % 7 == 0:
            thawed = checkpoints.thaw(checkpoints.freeze(thawed))
        one, other = (Updates(table, fold.read(table, entry).happenings) for table in (straight, thawed))
        assert all(one.message_for(seat) == other.message_for(seat) for seat in straight.seating.seats)
    assert thawed.story == straight.story and thawed.created == straight.created


def test_what_was_one_object_is_still_one():
    player = Player("Ann", entropy=b"\0\xff")
    cards = ["K"]
    first, second, pile, same_pile = from_plain(
        json.loads(json.dumps(to_plain([player, player, cards, cards])))
    )
    assert first == player and first is second and pile is same_pile


@pytest.mark.parametrize(
    "name",
    [
        "subprocess:Popen",
        "builtins:eval",
        "facedown.table.checkpoints:Path",  # imported there, but not defined there
        "facedown.table.checkpoints:freeze",
        "facedown.table.state:Table.__init__",
        "facedown.store.private_server:NoServer",
        "facedown.engine.nowhere:Game",
    ],
)
@pytest.mark.parametrize("kind", ["class", "object", "named"])
def test_no_class_or_function_from_elsewhere_is_reached(kind, name):
    with pytest.raises(NotPlain):
        from_plain([kind, name, None, None])


def test_a_state_with_a_class_from_elsewhere_is_not_written():
    with pytest.raises(NotPlain):
        to_plain({"folder": FOLDER})


@pytest.mark.parametrize(
    "frozen", [b"", b"[]", b'["list"]', b'["same", 3]', b"[" * 100_000, pickle.dumps(1)], ids=len
)
def test_anything_else_is_a_value_error(frozen):
    with pytest.raises(ValueError, match="checkpoint"):
        checkpoints.thaw(frozen)
