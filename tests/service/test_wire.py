"""Updates are put together from remembered parts. They must be what protobuf would have made whole."""

from pathlib import Path
from random import Random

import pytest

from facedown.engine.cockroach.cards import ORDER
from facedown.engine.happenings import seen_by
from facedown.log.json_lines import text_of
from facedown.log.records import Record
from facedown.table import fold
from facedown.v1 import prompt_pb2, table_pb2
from facedown.v1.cockroach_pb2 import Rank
from facedown.wire.encoding import enum_numbers
from facedown.wire.games import read_view
from facedown.wire.moves import PROMPT_KINDS, happening_message, move_fields
from facedown.wire.tables import timestamp
from facedown.wire.updates import Updates
from facedown.wire.views import Views
from tests.support.api import choice_fields

RECORDS = Path(__file__).parents[1] / "audit" / "records"


def whole(table, happenings, viewer):
    """All but the view and the table."""
    update = table_pb2.Update(seq=table.seq, hash=table.hash, over=table.over, signature=table.signature)
    update.time.CopyFrom(timestamp(table.at))
    update.happenings.extend(map(happening_message, seen_by(viewer, happenings)))
    for seat, asked in table.asked.items():
        deadline = asked.deadline and timestamp(asked.deadline)
        update.waiting.add(seat=seat, deadline=deadline)
        if seat == viewer:
            prompt = table.game.prompt(seat)
            default = prompt.check(prompt.default)
            message = prompt_pb2.Prompt(
                id=asked.prompt_id,
                kind=PROMPT_KINDS[prompt.kind],
                choices=map(choice_fields, prompt.choices),
                deadline=deadline,
                default_move=default.text,
                structured_default=move_fields(default),
            )
            update.prompt.CopyFrom(message)
    return update


@pytest.mark.parametrize("file", sorted(RECORDS.glob("*.jsonl*")), ids=lambda file: file.name)
def test_an_update_made_from_remembered_parts_is_the_whole_one(file):
    entries = list(Record(text_of(file.read_bytes(), 1 << 24)))
    table = fold.table_of(entries[0])
    views = Views(table.charter.game)
    for entry in entries:
        happenings = fold.read(table, entry).happenings
        updates = Updates(table, happenings, views)
        for viewer in (None, Random(entry.seq).choice(table.seating.seats), *list(table.asked)[:1]):
            data = updates.bytes_for(viewer)
            update = table_pb2.Update.FromString(data)

            assert data == Updates(table, happenings).bytes_for(viewer)
            assert len(data) == update.ByteSize()  # so no field is written twice
            if table.game:
                assert read_view(update.view).items() >= table.game.view(viewer).items()
            update.ClearField("view")
            update.ClearField("table")
            assert update == whole(table, happenings, viewer)


def test_each_card_of_cockroach_poker_has_a_rank_of_one_byte():
    numbers = enum_numbers(Rank.DESCRIPTOR)
    assert list(numbers) == ["", *ORDER] and max(numbers.values()) < 128
    assert (numbers["K"], numbers["stink-bug"]) == (Rank.RANK_K, Rank.RANK_STINK_BUG)
