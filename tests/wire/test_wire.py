"""Updates are put together from remembered parts. They must be what protobuf would have made whole."""

from pathlib import Path
from random import Random

import pytest

from facedown.engine import Happening
from facedown.engine.cockroach.cards import ORDER
from facedown.engine.happenings import seen_by
from facedown.records.json_lines import text_of
from facedown.records.record import Record
from facedown.table import fold
from facedown.table.events import Entry
from facedown.v1 import prompt_pb2, table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.cockroach_pb2 import Rank
from facedown.wire.encoding import enum_numbers
from facedown.wire.games import read_view
from facedown.wire.moves import PROMPT_KINDS, happening_message, move_fields
from facedown.wire.results import accepted
from facedown.wire.tables import timestamp
from facedown.wire.updates import Updates
from facedown.wire.views import Views
from facedown.worker.credentials import Caller
from facedown.worker.outboxes import Flusher, Outbox
from facedown.worker.watchers import Watcher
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
                asked_hash=asked.hash if table.seating.players[seat].public_key else None,
            )
            update.prompt.CopyFrom(message)
    return update


@pytest.mark.parametrize("file", sorted(RECORDS.glob("*.jsonl*")), ids=lambda file: file.name)
def test_an_update_made_from_remembered_parts_is_the_whole_one(file):
    entries = list(Record(text_of(file.read_bytes(), 1 << 24)))
    table = fold.table_of(entries[0])
    views = Views(table.created.game)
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
            for choice in update.prompt.choices:
                for part, slot in [(choice, ""), *((each, each.name) for each in choice.slots)]:
                    assert (part.label, part.help) == table.game.label_of(choice.verb, slot)
                    assert part.label and part.help
                    part.label = part.help = ""
            assert update == whole(table, happenings, viewer)


@pytest.mark.parametrize(("subscription", "seq"), [(0, 1), (1, 127), (128, 128), (2**32 - 1, 70_000)])
@pytest.mark.parametrize("request_id", ["", "r", "🪳" * 128], ids=["none", "short", "long"])
def test_an_accepted_move_s_result_is_the_whole_one(subscription, seq, request_id):
    named = {"subscription": subscription, "request_id": request_id}
    whole = pb.PlayResponse(results=[{**named, "seq": seq, "hash": bytes(range(32))}])

    assert (
        pb.PlayResponse.FromString(accepted(pb.PlayMove(**named), Entry(seq, b"", bytes(range(32))))) == whole
    )


@pytest.mark.parametrize("subscription", [None, 0, 5, 300, 2**32 - 1])
@pytest.mark.parametrize("behind", [False, True])
async def test_an_update_of_any_size_is_framed_as_protobuf_would(subscription, behind):
    outbox = Outbox(Flusher(), 1, None)
    watcher = Watcher(outbox, Caller(), print, subscription)
    for size in (*range(100, 140), *range(16_360, 16_400)):  # where a length takes one byte more
        update = table_pb2.Update(signature=bytes(size))
        watcher.send(update.SerializeToString(), behind)

        item = {"update": update, "behind": behind}
        played = pb.PlayResponse(updates=[{**item, "subscription": subscription}])
        whole = pb.WatchResponse(**item) if subscription is None else played
        assert list(map(type(whole).FromString, await outbox.take())) == [whole]


def test_a_seat_hears_its_secrets_once_and_in_their_place():
    first = next(iter(Record(text_of(min(RECORDS.glob("*.jsonl*")).read_bytes(), 1 << 24))))
    audiences = {"a": None, "b": ("p1", "p1"), "c": None, "d": ("p2", "p1"), "e": (), "f": None}
    happenings = [Happening("told", text, audience=audience) for text, audience in audiences.items()]
    updates = Updates(fold.table_of(first), happenings)

    heard = {
        viewer: "".join(each.text for each in updates.message_for(viewer).happenings)
        for viewer in ("p1", "p2", "p3", None)
    }

    assert heard == {"p1": "abcdf", "p2": "acdf", "p3": "acf", None: "acf"}


def test_each_card_of_cockroach_poker_has_a_rank_of_one_byte():
    numbers = enum_numbers(Rank.DESCRIPTOR)
    assert list(numbers) == ["", *ORDER] and max(numbers.values()) < 128
    assert (numbers["K"], numbers["stink-bug"]) == (Rank.RANK_K, Rank.RANK_STINK_BUG)
