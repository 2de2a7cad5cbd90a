"""All that the host holds about a player, as JSON Lines."""

import json
import re
from typing import Any

from facedown.players import events
from facedown.players.directory import Directory
from facedown.players.holdings import Disputes, Tables
from facedown.table.refusals import Refusal
from facedown.v1 import player_service_pb2 as pb
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

# A page ends at whichever comes first.
PAGE_BYTES, PAGE_EVENTS, PAGE_TABLES = 1 << 20, 500, 20
HASHES = {"token_hash", "recovery_hash", "link_hash"}  # of credentials, which say nothing about the person


class ExportCalls:
    def __init__(
        self, worker: WorkerContext, directory: Directory, tables: Tables, disputes: Disputes
    ) -> None:
        self._worker, self._directory, self._tables, self._disputes = worker, directory, tables, disputes

    async def export_player(self, request: pb.ExportPlayerRequest, caller: Caller) -> pb.ExportPlayerResponse:
        """A page token is an event's number, and how many of that event's lines have been sent."""
        if not (token := re.fullmatch(r"([1-9][0-9]{0,8})\.([0-9]{1,9})", request.page_token or "1.0")):
            raise Refusal("BAD_REQUEST", "That page token is not one that ExportPlayer gave.")
        self._worker.limits.count("replays", caller)
        player_id, _ = await self._directory.subject(request.player_id, caller)
        first, sent = int(token[1]), int(token[2])
        page = [] if request.page_token else [_line(format="facedown-player", version=1, player=player_id)]
        size = tables = 0
        async for entry in self._directory.streams.entries(player_id, first):
            if page and (entry.seq - first >= PAGE_EVENTS or tables >= PAGE_TABLES):
                return pb.ExportPlayerResponse(lines="".join(page), next_page_token=f"{entry.seq}.0")
            action, at = self._directory.streams.action_of(entry)
            lines = [_line(kind="event", seq=entry.seq, time=_time(at), **action.model_dump(exclude=HASHES))]
            if isinstance(action, events.TableNoted):
                lines += await self._at_table(action.table, player_id)
                tables += 1
            for place in range(sent if entry.seq == first else 0, len(lines)):
                if size and size + len(lines[place]) > PAGE_BYTES:
                    return pb.ExportPlayerResponse(
                        lines="".join(page), next_page_token=f"{entry.seq}.{place}"
                    )
                page.append(lines[place])
                size += len(lines[place])
        return pb.ExportPlayerResponse(lines="".join(page))

    async def _at_table(self, table_id: str, player_id: str) -> list[str]:
        lines = []
        if seat := await self._tables.seat(table_id, player_id):
            lines.append(_line(kind="seat", table=table_id, seat=seat.seat, game=seat.game, state=seat.state))
        for dispute in await self._disputes.export_player(player_id, [table_id]):
            lines.append(_line(kind="dispute", table=table_id, **dispute))
        return lines


def _line(**fields: Any) -> str:
    """In ASCII, so that its length is its size, and a terminal shows other people's text as text."""
    return json.dumps(fields, separators=(",", ":")) + "\n"


def _time(at: int) -> str:
    return timestamp(at).ToJsonString()
