"""Each viewer's update for one event, as the bytes of an Update.

A message's bytes are its fields end to end, so the public ones are serialized once for all viewers.
No field is written twice: some protobuf libraries would keep only the last.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from google.protobuf.message import Message

from facedown.engine import Happening, Seat
from facedown.table.state import Table
from facedown.v1 import games_pb2, prompt_pb2
from facedown.v1 import table_pb2 as pb
from facedown.wire.moves import PROMPT_KINDS, choice_fields, happening_message, move_fields
from facedown.wire.tables import table_message, timestamp

HAPPENINGS, VIEW, PROMPT = (
    pb.Update.DESCRIPTOR.fields_by_name[name].number for name in ("happenings", "view", "prompt")
)

# The happenings that come with a change to the Table message.
TABLE_NEWS = frozenset(("created", "joined", "revealed", "started", "left", "away", "returned", "removed"))


def varint(number: int) -> bytes:
    data = b""
    while number > 0x7F:
        data += (number & 0x7F | 0x80).to_bytes()
        number >>= 7
    return data + number.to_bytes()


@lru_cache(maxsize=8192)
def _heading(number: int, size: int) -> bytes:
    return varint(number << 3 | 2) + varint(size)


def field(number: int, message: bytes) -> bytes:
    """A serialized message as a field of another."""
    return _heading(number, len(message)) + message


@cache
def _view_type(game: str) -> tuple[int, type[Message]]:
    return games_pb2.View.DESCRIPTOR.fields_by_name[game].number, type(getattr(games_pb2.View(), game))


@lru_cache(maxsize=4096)
def _told(happening: Happening) -> bytes:
    """Most happenings recur, at one table or another."""
    return field(HAPPENINGS, happening_message(happening).SerializeToString())


class Updates:
    """Good until the table next changes. With no `happenings`, it is the update that starts a stream."""

    def __init__(self, table: Table, happenings: Sequence[Happening] | None = None) -> None:
        self._table = table
        fields: dict[str, Any] = {"seq": table.seq, "hash": table.hash, "time": timestamp(table.at)}
        fields["waiting"] = [
            {"seat": seat, "deadline": asked.deadline and timestamp(asked.deadline)}
            for seat, asked in table.asked.items()
        ]
        if table.signature:
            fields["signature"] = table.signature
        if table.over:
            fields["over"] = True
        if happenings is None or table.over or any(each.kind in TABLE_NEWS for each in happenings):
            fields["table"] = table_message(table)
        self._shared = pb.Update(**fields).SerializeToString()
        self._happenings = [(each.audience, _told(each)) for each in happenings or ()]
        self._number, self._view = _view_type(table.charter.game)
        self._public = self._view(**table.game.public_view()).SerializeToString() if table.game else b""

    def bytes_for(self, viewer: Seat | None) -> bytes:
        parts = [data for audience, data in self._happenings if audience is None or viewer in audience]
        parts.append(self._shared)
        if game := self._table.game:
            private = self._view(**game.private_view(viewer)).SerializeToString() if viewer else b""
            parts.append(field(VIEW, field(self._number, self._public + private)))
            if viewer in self._table.asked:
                parts.append(field(PROMPT, self._prompt(viewer).SerializeToString()))
        return b"".join(parts)

    def message_for(self, viewer: Seat | None) -> pb.Update:
        return pb.Update.FromString(self.bytes_for(viewer))

    def _prompt(self, seat: Seat) -> prompt_pb2.Prompt:
        asked, prompt = self._table.asked[seat], self._table.running_game().prompt(seat)
        default = prompt.check(prompt.default)
        fields: dict[str, Any] = {
            "id": asked.prompt_id,
            "kind": PROMPT_KINDS[prompt.kind],
            "choices": [choice_fields(choice) for choice in prompt.choices],
            "deadline": asked.deadline and timestamp(asked.deadline),
            "default_move": default.text,
            "structured_default": move_fields(default),
        }
        return prompt_pb2.Prompt(**fields)
