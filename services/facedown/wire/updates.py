"""Each viewer's update for one event, as the bytes of an Update. The public part is made once for all."""

from collections.abc import Sequence
from functools import lru_cache

from facedown.engine import Happening, Seat
from facedown.table.state import Table
from facedown.table.texts import is_quoting
from facedown.v1 import prompt_pb2
from facedown.v1 import table_pb2 as pb
from facedown.wire.encoding import field_header, timestamp_field, writers
from facedown.wire.moves import happening_message
from facedown.wire.tables import table_message
from facedown.wire.views import Views

# The happenings that come with a change to the Table message.
TABLE_NEWS = frozenset(
    ("created", "joined", "revealed", "started", "left", "away", "returned", "removed")
) | {"entropy-left-out", "rekeyed", "erased"}

HASH = field_header(pb.Update.HASH_FIELD_NUMBER)
PROMPT = field_header(pb.Update.PROMPT_FIELD_NUMBER)
ASKED_HASH = field_header(prompt_pb2.Prompt.ASKED_HASH_FIELD_NUMBER)
WAITING = field_header(pb.Update.WAITING_FIELD_NUMBER)

_seq = writers(pb.Update.DESCRIPTOR)["seq"]
_time = timestamp_field(pb.Update.TIME_FIELD_NUMBER)
_seat = writers(pb.Waiting.DESCRIPTOR)["seat"]
_deadline = timestamp_field(pb.Waiting.DEADLINE_FIELD_NUMBER)


class Updates:
    """Every viewer's update for one event. It is valid until the table next changes.

    With no `happenings`, it is the update that starts a stream. Pass the same `views` for all events of a
    table, so that unchanged parts are not serialized again.
    """

    __slots__ = ("_shared", "_table", "_told", "_told_to_all", "_views")

    def __init__(
        self, table: Table, happenings: Sequence[Happening] | None = None, views: Views | None = None
    ) -> None:
        self._table, self._views = table, views or Views(table.created.game)
        self._told_to_all = b""  # the happenings that everyone is told
        self._told: dict[Seat | None, bytes] = {}  # and those of each seat that is told more
        has_news = happenings is None or table.over
        for happening in happenings or ():
            self._tell(happening)
            has_news = has_news or happening.kind in TABLE_NEWS
        parts = [_seq(table.seq), HASH(len(table.hash)), table.hash, _time(table.at)]
        for seat, asked in table.asked.items():
            parts.append(_waiting(seat, asked.deadline))
        if has_news or table.signature:
            news = table_message(table) if has_news else None
            parts.append(
                pb.Update(over=table.over, table=news, signature=table.signature).SerializeToString(
                    deterministic=True
                )
            )
        self._shared = b"".join(parts)
        if table.game:
            self._views.follow(table.game)

    def bytes_for(self, viewer: Seat | None) -> bytes:
        table, told = self._table, self._told.get(viewer, self._told_to_all)
        if table.game is None:
            return told + self._shared
        update = told + self._shared + self._views.field_for(table.game, viewer)
        if viewer and (asked := table.asked.get(viewer)):
            prompt = self._views.prompts.bytes_for(table.game, viewer, asked)
            if table.seating.players[viewer].public_key:
                prompt += ASKED_HASH(len(asked.hash)) + asked.hash
            update += PROMPT(len(prompt)) + prompt
        return update

    def message_for(self, viewer: Seat | None) -> pb.Update:
        return pb.Update.FromString(self.bytes_for(viewer))

    def _tell(self, happening: Happening) -> None:
        encode = _happening.__wrapped__ if is_quoting(happening) else _happening  # a text may be erased
        message, told = encode(happening), self._told
        if happening.audience is None:
            self._told_to_all += message
            for viewer in told:
                told[viewer] += message
        else:
            for seat in set(happening.audience):
                told[seat] = told.get(seat, self._told_to_all) + message


@lru_cache(1024)
def _waiting(seat: Seat, deadline: int | None) -> bytes:
    message = _seat(seat) + _deadline(deadline)
    return WAITING(len(message)) + message


@lru_cache(4096)
def _happening(happening: Happening) -> bytes:
    """Cached, since most happenings recur at one table or another."""
    return pb.Update(happenings=[happening_message(happening)]).SerializeToString()
