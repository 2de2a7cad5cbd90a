"""All that the host holds about a player, as JSON Lines."""

import json
import re
from typing import Any

from facedown.players import events
from facedown.players.directory import Directory
from facedown.players.holdings import Holdings
from facedown.players.messages import json_time
from facedown.table.refusals import Refusal
from facedown.v1 import player_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

# A page ends at whichever comes first.
PAGE_BYTES, PAGE_EVENTS, PAGE_TABLES = 1 << 20, 500, 20
HASHES = {"token_hash", "recovery_hash", "link_hash"}  # of credentials, which say nothing about the person


class ExportCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, holdings: Holdings) -> None:
        self._worker, self._directory, self._holdings = worker, directory, holdings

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
            lines = [
                _line(kind="event", seq=entry.seq, time=json_time(at), **action.model_dump(exclude=HASHES))
            ]
            if isinstance(action, events.TableNoted):
                items = await self._holdings.export(action.table, player_id, caller.is_admin)
                lines += (_line(**item) for item in items)
                tables += 1
            for place in range(sent if entry.seq == first else 0, len(lines)):
                if size and size + len(lines[place]) > PAGE_BYTES:
                    return pb.ExportPlayerResponse(
                        lines="".join(page), next_page_token=f"{entry.seq}.{place}"
                    )
                page.append(lines[place])
                size += len(lines[place])
        return pb.ExportPlayerResponse(lines="".join(page))


def _line(**fields: Any) -> str:
    """In ASCII, so that its length is its size, and a terminal shows other people's text as text."""
    return json.dumps(fields, separators=(",", ":")) + "\n"
