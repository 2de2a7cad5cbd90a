"""The RPCs that make a table like one that has ended, and tell its seats."""

import asyncio
from collections.abc import AsyncGenerator

from facedown.table.refusals import Refusal
from facedown.table.state import OWNER, Table
from facedown.v1 import table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.errors import is_retryable
from facedown.wire.tables import table_message
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import ADMIN, Caller
from facedown.worker.ended_tokens import check_token_after_end
from facedown.worker.identities import Identity
from facedown.worker.new_tables import open_table, own_keys, reserving
from facedown.worker.outboxes import Outbox
from facedown.worker.rematches import MOST_REMATCHES, next_rematch
from facedown.worker.services import as_refusal
from facedown.worker.stream_calls import StreamCalls

POLL, POLLS = 1, 1800  # seconds between a stream's looks for the rematch, and how many it takes


class RematchCalls:
    def __init__(self, worker: WorkerContext, streams: StreamCalls) -> None:
        self._worker, self._rooms, self._streams = worker, worker.rooms, streams

    async def rematch(self, request: pb.RematchRequest, caller: Caller) -> pb.RematchResponse:
        identity = await self._worker.current_identity(caller)
        old = await self._ended(request.table_id, caller)
        if self._worker.settings.create_needs_admin:
            caller.require_admin()
        self._worker.limits.count("creates", caller)
        if (rematch := await next_rematch(self._worker, old.id)) is None:
            raise Refusal("LIMIT_REACHED", f"A table has at most {MOST_REMATCHES} rematches. Make a new one.")
        credentials = self._worker.credentials
        token = credentials.token("rematch", rematch.origin.removeprefix("rematch "))
        if not rematch.is_live:
            await self._make(old, rematch.table_id, rematch.origin, token)
        with self._rooms.enter(rematch.table_id) as room:
            async with room.present() as table:
                message, generation = table_message(table), table.owner_generation
        if owner := old.created.owner:
            # The old table's owner token outlives a sign-out, so it must not fetch a newer one.
            known = identity.generation if identity and identity.player_id == owner else old.owner_generation
            is_due = message.owner_player_id and generation <= known
            token = credentials.player_tokens(rematch.table_id, owner, generation).owner if is_due else ""
        return pb.RematchResponse(table=message, owner_token=token if OWNER in caller.roles(old) else "")

    async def watch_rematch(self, request: pb.WatchRematchRequest, caller: Caller) -> AsyncGenerator[bytes]:
        self._worker.limits.count("replays", caller)
        old = await self._ended(request.table_id, caller)
        with self._streams.opened(caller, pb.WatchRematchResponse, joined=1) as outbox:
            looking = asyncio.create_task(self._look_for_rematch(old, caller, outbox))
            try:
                while messages := await outbox.take():
                    for message in messages:
                        yield message
            finally:
                looking.cancel()

    async def _ended(self, table_id: str, caller: Caller) -> Table:
        async with self._worker.present(table_id, caller) as table:
            caller.require(table, "seat", OWNER, ADMIN)
            if not table.over:
                raise Refusal("WRONG_STATE", "A rematch has to wait until this table has ended.")
            return table

    async def _make(self, old: Table, table_id: str, origin: str, token: str) -> None:
        seats = old.seating.players.values()
        bots = [seat.bot for seat in seats if seat.bot]
        kept = [seat.player_id for seat in seats if seat.player_id]
        kept = [player_id for player_id in kept if await self._may_play(player_id)]
        owner = await self._owner(old, table_id)
        changes = {
            "rules": old.game_type.rules_for(old.options),
            **dict.fromkeys(("rated", "reserved_only", "tournament")),
            "bots": len(bots),
            "bot": bots[0] if bots else old.created.bot,
            **reserving(kept, 0, old.created.clocks),
            **await own_keys(self._worker, table_id, token, owner),
        }
        request = self._worker.credentials.request("create", origin, b"")
        await open_table(self._worker, old.created.model_copy(update=changes), request, owner)

    async def _may_play(self, player_id: str) -> bool:
        players = self._worker.players
        return await players.generation(player_id) is not None and not await players.refusal(player_id, "ban")

    async def _owner(self, old: Table, table_id: str) -> Identity | None:
        """The player who owned the old table, unless it is deleted or banned, or can have no more tables."""
        players, player_id = self._worker.players, old.created.owner
        if player_id is None or (generation := await players.generation(player_id)) is None:
            return None
        if await players.refusal(player_id, "ban"):
            return None
        try:
            await players.note_table(player_id, table_id)
        except Refusal as refusal:
            if is_retryable(refusal):
                raise
            return None
        return Identity(player_id, "", generation)

    async def _look_for_rematch(self, old: Table, caller: Caller, outbox: Outbox) -> None:
        shown = table_pb2.Table()
        try:
            for _ in range(POLLS):
                await check_token_after_end(self._worker.players, old, caller)
                table = await self._latest(old.id, shown)
                if table != shown:
                    outbox.put(pb.WatchRematchResponse(table=table).SerializeToString())
                    shown = table
                if table.state in (table_pb2.TABLE_STATE_PLAYING, table_pb2.TABLE_STATE_FINISHED):
                    break
                await asyncio.sleep(POLL)
        except Exception as error:
            outbox.close(as_refusal(error))
        outbox.close()

    async def _latest(self, old_id: str, shown: table_pb2.Table) -> table_pb2.Table:
        """The rematch that was shown last, until that has closed; and then the next, once there is one."""
        table_id = shown.id
        if not table_id or shown.state == table_pb2.TABLE_STATE_CLOSED:
            rematch = await next_rematch(self._worker, old_id)
            if not (rematch and rematch.is_live):
                return shown
            table_id = rematch.table_id
        with self._rooms.enter(table_id) as room:
            async with room.present() as table:
                return table_message(table)
