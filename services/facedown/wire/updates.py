"""Each viewer's update for one event, as the bytes of an Update. The public part is made once for all."""

from collections.abc import Sequence
from functools import lru_cache

from facedown.engine import Happening, Seat
from facedown.engine.happenings import seen_by
from facedown.table.deadlines import Asked
from facedown.table.state import Table
from facedown.v1 import table_pb2 as pb
from facedown.wire.encoding import heading, timestamp_field, writers
from facedown.wire.moves import happening_message
from facedown.wire.prompts import prompt_bytes
from facedown.wire.tables import table_message
from facedown.wire.views import Views

# The happenings that come with a change to the Table message.
TABLE_NEWS = frozenset(("created", "joined", "revealed", "started", "left", "away", "returned", "removed"))

HASH = heading(pb.Update.HASH_FIELD_NUMBER)
VIEW = heading(pb.Update.VIEW_FIELD_NUMBER)
PROMPT = heading(pb.Update.PROMPT_FIELD_NUMBER)
WAITING = heading(pb.Update.WAITING_FIELD_NUMBER)

_seq = writers(pb.Update.DESCRIPTOR)["seq"]
_time = timestamp_field(pb.Update.TIME_FIELD_NUMBER)
_seat = writers(pb.Waiting.DESCRIPTOR)["seat"]
_deadline = timestamp_field(pb.Waiting.DEADLINE_FIELD_NUMBER)


class Updates:
    """Good until the table next changes. With no `happenings`, it is the update that starts a stream.

    Whoever makes many for one table gives each the same `views`.
    """

    def __init__(
        self, table: Table, happenings: Sequence[Happening] | None = None, views: Views | None = None
    ) -> None:
        self._table, self._views = table, views or Views(table.charter.game)
        self._happenings = happenings or ()
        self._insiders: tuple[Seat, ...] = ()
        has_news = happenings is None or table.over
        for happening in self._happenings:
            self._insiders += happening.audience or ()
            has_news = has_news or happening.kind in TABLE_NEWS
        parts = [_seq(table.seq), HASH(len(table.hash)), table.hash, _time(table.at)]
        parts += map(_waiting, table.asked, table.asked.values())
        if has_news or table.signature:
            news = table_message(table) if has_news else None
            parts.append(
                pb.Update(over=table.over, table=news, signature=table.signature).SerializeToString()
            )
        self._shared = b"".join(parts)
        self._overheard = self._told_to(None)
        self._public = self._views.public(table.game.public_view()) if table.game else b""

    def bytes_for(self, viewer: Seat | None) -> bytes:
        table, view, prompt = self._table, self._public, b""
        told = self._told_to(viewer) if viewer in self._insiders else self._overheard
        if table.game is None:
            return told + self._shared
        if viewer:
            view += self._views.private(viewer, table.game.private_view(viewer))
            if viewer in table.asked:
                prompt = prompt_bytes(table.game.prompt(viewer), table.asked[viewer])
                prompt = PROMPT(len(prompt)) + prompt
        game = self._views.heading(len(view))
        return b"".join((told, self._shared, VIEW(len(game) + len(view)), game, view, prompt))

    def message_for(self, viewer: Seat | None) -> pb.Update:
        return pb.Update.FromString(self.bytes_for(viewer))

    def _told_to(self, viewer: Seat | None) -> bytes:
        return b"".join(map(_happening, seen_by(viewer, self._happenings)))


def _waiting(seat: Seat, asked: Asked) -> bytes:
    message = _seat(seat) + _deadline(asked.deadline)
    return WAITING(len(message)) + message


@lru_cache(4096)
def _happening(happening: Happening) -> bytes:
    """Most recur, at one table or another."""
    return pb.Update(happenings=[happening_message(happening)]).SerializeToString()
