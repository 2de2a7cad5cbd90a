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
        """A page token is "EVENT.LINES SENT" within the player's stream, and after that "HOLDER:CURSOR"."""
        token = request.page_token or "1.0"
        in_stream = re.fullmatch(r"([1-9][0-9]{0,8})\.([0-9]{1,9})", token)
        in_holder = re.fullmatch(r"([0-9]):([ -~]{0,200})", token)
        if not (in_stream or (in_holder and int(in_holder[1]) < len(self._holdings.holders))):
            raise Refusal("BAD_REQUEST", "That page token is not one that ExportPlayer gave.")
        self._worker.limits.count("replays", caller)
        player_id, _ = await self._directory.subject(request.player_id, caller)
        page = pb.ExportPlayerResponse()
        if in_stream:
            header = (
                [] if request.page_token else [_line(format="facedown-player", version=1, player=player_id)]
            )
            page = await self._from_stream(player_id, caller, int(in_stream[1]), int(in_stream[2]), header)
        if not page.next_page_token:
            first, cursor = (int(in_holder[1]), in_holder[2]) if in_holder else (0, "")
            await self._add_holders(page, player_id, caller, first, cursor)
        return page

    async def _add_holders(
        self, page: pb.ExportPlayerResponse, player_id: str, caller: Caller, first: int, cursor: str
    ) -> None:
        for number, holder in list(enumerate(self._holdings.holders))[first:]:
            if len(page.lines) < PAGE_BYTES // 2:
                items, cursor = await holder.export(player_id, caller.is_admin, cursor)
                page.lines += "".join(_line(**item) for item in items)
                if not cursor:
                    continue
            page.next_page_token = f"{number}:{cursor}"
            return

    async def _from_stream(
        self, player_id: str, caller: Caller, first: int, sent: int, page: list[str]
    ) -> pb.ExportPlayerResponse:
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
