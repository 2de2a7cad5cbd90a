"""The tables' logs: one stream each, appended to only at the head that the writer has seen."""

import asyncio
import secrets
from binascii import unhexlify
from collections.abc import AsyncIterator, Awaitable, Mapping
from enum import IntEnum
from typing import Any

from facedown.log import names
from facedown.log.archive import Archive
from facedown.log.batches import Batches
from facedown.log.names import index_key, shard_of, table_key
from facedown.log.node import Clock, Command, unavailable
from facedown.log.refused import Refused, all_refused
from facedown.log.servers import Servers, is_wrong_type
from facedown.table.events import Entry, decode
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Index

PAGE = 500  # entries a read


class Outcome(IntEnum):
    APPENDED = 0
    CONFLICT = 1  # the head has moved
    REPEATED = 2  # the request is already in the log
    MISTIMED = 3  # the writer's clock is off
    DAMAGED = 4  # a key holds something else


class Log:
    """Whatever it returns is durable: fsynced as far as Redis is set to, and on the required replicas.

    A log that has been dropped from Redis is read from the archive.
    """

    def __init__(self, servers: Servers, archive: Archive | None = None) -> None:
        self.servers, self.archive = servers, archive
        self.channel = names.channel(secrets.token_hex(8))  # where this process hears of others' appends
        self._batches = Batches(servers, self.channel)
        self._sweeps = Batches(servers, self.channel, confirm=False)  # long, so no move queues behind one

    def clock(self, table_id: str) -> Clock:
        return self.servers.node(shard_of(table_id)).clock

    def boarding(self, table_id: str) -> Awaitable[None] | None:
        """What to wait for, if anything, so as to prepare an append together with others."""
        return self._batches.boarding(shard_of(table_id))

    def append(
        self,
        table_id: str,
        entry: Entry,
        before: bytes,
        now: int,
        request_key: str,
        scores: Mapping[Index, int | None],
    ) -> Awaitable[int]:
        """Append if the head's hash is `before`, and set the table's scores with it. None removes one.

        Gives the value of an Outcome.
        """
        seq, data, head, signature = entry
        shard = shard_of(table_id)
        prefix = names.key(shard, "")
        keys = [f"{prefix}log:{table_id}", f"{prefix}requests:{table_id}", f"{prefix}followers:{table_id}"]
        for index in scores:
            keys.append(prefix + index)
        if seq == 1:
            keys.append(prefix + "dropped")
        stored = (str(seq), before.hex(), head.hex(), data, signature.hex(), request_key)
        return self._batches.submit("append", shard, keys, table_id, *stored, now, *scores.values())

    async def read(self, table_id: str, first: int, count: int = PAGE) -> list[Entry]:
        """Up to `count` entries, from number `first` on."""
        log = table_key(table_id, "log")
        if first == 1 and count > 1:
            stored = await self._first_page(table_id, count)
        else:
            stored = await self._batches.submit("read", shard_of(table_id), (log,), first, count)
        if stored == [] and await self.is_dropped(table_id):
            return (await self._archived(table_id))[first - 1 : first - 1 + count]
        try:
            return [_entry(*each) for each in stored]
        except (TypeError, ValueError, KeyError):
            raise BrokenLog(first, "The stream holds something other than events.") from None

    async def entries(self, table_id: str, first: int = 1) -> AsyncIterator[Entry]:
        while page := await self.read(table_id, first):
            for entry in page:
                yield entry
            if len(page) < PAGE:
                return
            first = page[-1].seq + 1

    async def find(self, table_id: str, request_key: str) -> Entry | None:
        """The entry that a request made."""
        commands = ("HGET", table_key(table_id, "requests"), request_key), _when_dropped(table_id)
        seq, dropped = await self.servers.run(shard_of(table_id), *commands, confirm=False)
        if dropped and not seq:
            likely = (each for each in await self._archived(table_id) if request_key.encode() in each.data)
            return next((each for each in likely if request_key_of(each) == request_key), None)
        found = await self.read(table_id, int(seq), 1) if seq else []
        return found[0] if found else None

    async def is_dropped(self, table_id: str) -> bool:
        [dropped] = await self.servers.run(shard_of(table_id), _when_dropped(table_id), confirm=False)
        return dropped is not None

    async def refused(self, table_id: str) -> Refused:
        """Each seat's refused moves, oldest first. Some may come after its log was dropped."""
        refused = await all_refused(self.servers, table_id)
        if self.archive and await self.is_dropped(table_id):
            for seat, earlier in (await self.archive.refused(table_id)).items():
                refused[seat] = earlier + [move for move in refused.get(seat, []) if move not in earlier]
        return refused

    async def heads(self, table_ids: list[str]) -> list[str | None]:
        """The hex of each log's last hash, or None where Redis did not answer."""
        logs = [(shard_of(table_id), table_key(table_id, "log")) for table_id in table_ids]
        asked = (self._sweeps.submit("head", shard, (log,)) for shard, log in logs)
        replies = await asyncio.gather(*asked, return_exceptions=True)
        return [reply.decode(errors="replace") if isinstance(reply, bytes) else None for reply in replies]

    async def follow(self, table_id: str, wanted: bool = True) -> None:
        """Ask for a hint on `channel` whenever another process appends to this table."""
        followers = table_key(table_id, "followers")
        await self._batches.submit("follow", shard_of(table_id), (followers,), wanted)

    async def checkpoint(self, table_id: str) -> bytes | None:
        command = ("GET", table_key(table_id, "checkpoint"))
        stored: list[bytes | None] = await self.servers.run(shard_of(table_id), command, confirm=False)
        return stored[0]

    async def keep_checkpoint(self, table_id: str, checkpoint: bytes) -> None:
        command = ("SET", table_key(table_id, "checkpoint"), checkpoint, "EX", 30 * 86400)
        await self.servers.run(shard_of(table_id), command, confirm=False)

    async def _first_page(self, table_id: str, count: int) -> Any:
        """Not in a batch: Lua would copy every entry twice."""
        command = ("XRANGE", table_key(table_id, "log"), "1-0", "+", "COUNT", count)
        try:
            return (await self.servers.run(shard_of(table_id), command))[0]
        except Refusal as refusal:
            if is_wrong_type(refusal.__cause__):
                return Outcome.DAMAGED
            raise

    async def _archived(self, table_id: str) -> list[Entry]:
        if self.archive is None:
            raise unavailable("the table is in an archive, and none is set")
        return await self.archive.entries(table_id)


def request_key_of(entry: Entry) -> str:
    """What the table's "requests" hash knows the entry by, if anything."""
    return (decode(entry).request or "").partition(".")[0]


def _when_dropped(table_id: str) -> Command:
    return "ZSCORE", index_key(shard_of(table_id), "dropped"), table_id


def _entry(stream_id: bytes, fields: list[Any]) -> Entry:
    if len(fields) == 4 and fields[0] == b"hash" and fields[2] == b"event":  # nearly all, and quicker
        return Entry(int(stream_id.partition(b"-")[0]), fields[3], unhexlify(fields[1]))
    stored = dict(zip(fields[::2], fields[1::2], strict=True))
    signature = bytes.fromhex(stored.get(b"signature", b"").decode())
    return Entry(
        int(stream_id.split(b"-")[0]), stored[b"event"], bytes.fromhex(stored[b"hash"].decode()), signature
    )
