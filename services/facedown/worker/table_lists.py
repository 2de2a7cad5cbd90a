"""The RPC that finds tables."""

import asyncio
from contextlib import suppress

from facedown.engine import BadSetup
from facedown.engine.games import game_named
from facedown.store import indexes
from facedown.store.indexes import Scored
from facedown.store.names import index_key, shard_of
from facedown.table.events import Created, decode
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import LISTED
from facedown.v1 import table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.tables import table_message
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

PAGE, LARGEST_PAGE = 50, 200
MOST_SCANNED = 500  # tables that one call looks at, to find those that its filters let through

INDEXES = {
    table_pb2.TABLE_STATE_UNSPECIFIED: LISTED["open"],
    table_pb2.TABLE_STATE_OPEN: LISTED["open"],
    table_pb2.TABLE_STATE_REVEALING: LISTED["revealing"],
    table_pb2.TABLE_STATE_PLAYING: LISTED["playing"],
}


class TableLists:
    def __init__(self, worker: WorkerContext) -> None:
        self._rooms, self._log, self._limits = worker.rooms, worker.rooms.log, worker.limits

    async def list_tables(self, request: pb.ListTablesRequest, caller: Caller) -> pb.ListTablesResponse:
        if request.all_live:
            caller.require_admin()
        before, size = _checked(request), min(request.page_size or PAGE, LARGEST_PAGE)
        index = "live" if request.all_live else INDEXES[request.state]
        is_filtered = request.game or (request.all_live and request.state)
        if is_filtered:
            self._limits.count("replays", caller)
        most = MOST_SCANNED if is_filtered else size
        found = await indexes.newest(self._log.servers, index, most + 1, before)
        response, seen, end = pb.ListTablesResponse(), 0, min(len(found), most)
        while seen < end and len(response.tables) < size:
            batch = found[seen : min(seen + size, end)]
            for table in await asyncio.gather(*(self._listing(each, request, index) for _, each in batch)):
                if len(response.tables) < size:
                    response.tables.extend([table] if table else [])
                    seen += 1
        if seen < len(found):
            response.next_page_token = "{}.{}".format(*found[seen - 1])
        if request.all_live and not before:
            halted = await indexes.newest(self._log.servers, "halted", LARGEST_PAGE)
            response.halted_table_ids.extend(each for _, each in halted)
        return response

    async def _listing(
        self, table_id: str, request: pb.ListTablesRequest, index: str
    ) -> table_pb2.Table | None:
        with suppress(Refusal, BrokenLog):  # a halted table must not hide the rest
            if request.game and await self._game_of(table_id) != request.game:
                return None
            with self._rooms.enter(table_id) as room:
                async with room.present() as table:
                    message = table_message(table)
            if request.state in (table_pb2.TABLE_STATE_UNSPECIFIED, message.state):
                return message
            if index.startswith("listed-") and message.state > request.state:
                # A worker of version 1.0 has moved it on, and does not know this index.
                shard = shard_of(table_id)
                await self._log.servers.run(shard, ("ZREM", index_key(shard, index), table_id), confirm=False)
        return None

    async def _game_of(self, table_id: str) -> str | None:
        """From its first event, which is far cheaper than a fold."""
        await self._rooms.scheduler.pace()
        actions = [decode(entry).action for entry in await self._log.read(table_id, 1, 1)]
        return next((action.game for action in actions if isinstance(action, Created)), None)


def _checked(request: pb.ListTablesRequest) -> Scored | None:
    """Gives the last table of the page before."""
    if request.state not in INDEXES:
        raise Refusal(
            "BAD_REQUEST", "The state to list is open, revealing or playing. ListResults has finished games."
        )
    try:
        if request.game:
            game_named(request.game)
    except BadSetup as fault:
        raise Refusal("BAD_OPTIONS", str(fault)) from None
    score, _, last = request.page_token.partition(".")
    if request.page_token and not (score.isascii() and score.isdigit() and len(score) < 16):
        raise Refusal("BAD_REQUEST", "That page token is not one that ListTables gave.")
    return (int(score), last) if score else None
