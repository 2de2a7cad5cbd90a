"""What every RPC of a worker works with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from google.protobuf.message import Message

from facedown.settings import Settings
from facedown.store.node import unavailable
from facedown.store.requests import Request
from facedown.table.events import Entry
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.worker.credentials import Caller, Credentials
from facedown.worker.ended_tokens import check_token_after_end
from facedown.worker.identities import Identity, NoPlayers, Players
from facedown.worker.limits import Limits, Rate
from facedown.worker.room import Decide
from facedown.worker.rooms import Rooms

STALE_PAUSE, STALE_TRIES = 0.25, 12  # seconds, and how many of them an identity may be out of date


@dataclass(frozen=True)
class WorkerContext:
    settings: Settings
    rooms: Rooms
    credentials: Credentials
    limits: Limits
    players: Players = field(default_factory=NoPlayers)

    async def identified(self, caller: Caller) -> Caller:
        if not caller.player_token:
            return caller
        return replace(caller, identity=await self.players.identify(caller.player_token))

    async def current_identity(self, caller: Caller) -> Identity | None:
        """For a call that hands out tokens: a device that has just been signed out must not get new ones."""
        if not caller.player_token:
            return None
        for _ in range(STALE_TRIES):
            identity = await self.players.identify(caller.player_token)
            if identity.generation == await self.players.generation(identity.player_id):
                return identity
            await asyncio.sleep(STALE_PAUSE)
        raise unavailable("the player keeps changing")

    @asynccontextmanager
    async def present(self, table_id: str, caller: Caller) -> AsyncIterator[Table]:
        """As `Room.present`, for a caller who is yet to be given its role."""
        with self.rooms.enter(table_id) as room:
            async with room.present() as table:
                await check_token_after_end(self.players, table, caller)
                yield table

    async def require_unmuted(self, table_id: str, caller: Caller) -> None:
        with self.rooms.enter(table_id) as room:
            if room.last_known and room.knows_seat(caller.token_hash):
                player_id = caller.player_at(room.last_known)
            else:
                async with room.present() as table:
                    player_id = caller.player_at(table)
        for each in filter(None, {player_id, caller.identity.player_id if caller.identity else ""}):
            if refusal := await self.players.refusal(each, "mute"):
                raise refusal

    async def write(
        self,
        table_id: str,
        request_id: str,
        content: Message,
        caller: Caller,
        decide: Decide,
        rate: Rate | None = None,
    ) -> Entry:
        """Append for a caller. It is carried through even if the caller hangs up."""
        request = self.request(caller.scope, request_id, content)
        if rate and (caller.token_hash or caller.identity):
            await self.count_unless_retry(rate, caller, table_id, request)
        return await self.carry_through(table_id, decide, request)

    def request(self, scope: str, request_id: str, content: Message) -> Request | None:
        described = content.DESCRIPTOR.name.encode() + content.SerializeToString(deterministic=True)
        return self.credentials.request(scope, request_id, described)

    async def carry_through(self, table_id: str, decide: Decide, request: Request | None) -> Entry:
        return await asyncio.shield(self.rooms.tasks.spawn(self.rooms.write(table_id, decide, request)))

    async def count_unless_retry(
        self, rate: Rate, caller: Caller, table_id: str, request: Request | None
    ) -> None:
        """Refuse one call too many, but not the retry of a write that was accepted."""
        try:
            self.limits.count(rate, caller)
        except Refusal:
            if not (request and await self.rooms.log.find(table_id, request.key)):
                raise
