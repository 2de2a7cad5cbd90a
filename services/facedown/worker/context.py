"""What every RPC of a worker works with."""

import asyncio
from dataclasses import dataclass

from google.protobuf.message import Message

from facedown.settings import Settings
from facedown.table.events import Entry
from facedown.worker.credentials import Caller, Credentials
from facedown.worker.limits import Limits
from facedown.worker.room import Decide
from facedown.worker.rooms import Rooms


@dataclass(frozen=True)
class WorkerContext:
    settings: Settings
    rooms: Rooms
    credentials: Credentials
    limits: Limits

    async def write(
        self, table_id: str, request_id: str, content: Message, caller: Caller, decide: Decide
    ) -> Entry:
        """Append for a caller. It is carried through even if the caller hangs up."""
        described = content.DESCRIPTOR.name.encode() + content.SerializeToString(deterministic=True)
        request = self.credentials.request(caller.token_hash, request_id, described)
        return await asyncio.shield(self.rooms.tasks.spawn(self.rooms.write(table_id, decide, request)))
