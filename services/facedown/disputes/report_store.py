"""The stored reports. One written during play is a draft, which waits to be written again."""

import hashlib
from dataclasses import dataclass
from typing import Any

from facedown.disputes.store import UNREPORTED, erased_key, table_of
from facedown.engine import Seat
from facedown.store.names import index_key, shard_of, stream_key
from facedown.store.node import Command, as_dict
from facedown.store.servers import Servers

DRAFTS = "drafts"  # the queue of tables that have drafts, and the name of each one's hash of them

_KEEP = """#!lua
local reports, drafts, erased, unreported, queue = unpack(KEYS)
local table_id, id, report, draft, replaced, erasures, now = unpack(ARGV)
if redis.sha1hex(redis.call('HGET', reports, id) or '') ~= replaced then return 0 end
if redis.call('SCARD', erased) ~= tonumber(erasures) then return 0 end
redis.call('HSET', reports, id, report)
redis.call('ZREM', unreported, id)
if draft == '' then redis.call('HDEL', drafts, id) else redis.call('HSET', drafts, id, draft) end
if redis.call('EXISTS', drafts) == 1 then redis.call('ZADD', queue, 'NX', now, table_id)
else redis.call('ZREM', queue, table_id) end
return 1
"""

_LEAVE_IF_DONE = """#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('ZREM', KEYS[2], ARGV[1]) end
"""


@dataclass(frozen=True)
class Before:
    """What was stored when a writer began. It must be read before the log is."""

    reports: dict[str, str]  # by dispute
    erased: frozenset[Seat]


class Reports:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    async def get(self, dispute_id: str) -> str | None:
        table_id = table_of(dispute_id)
        [stored] = await self._run(table_id, ("HGET", stream_key(table_id, "reports"), dispute_id))
        return stored.decode() if stored else None

    async def has(self, dispute_id: str) -> bool:
        table_id = table_of(dispute_id)
        command = ("HEXISTS", stream_key(table_id, "reports"), dispute_id)
        [found] = await self._servers.run(shard_of(table_id), command, confirm=False)
        return bool(found)

    async def before(self, table_id: str, dispute_ids: list[str]) -> Before:
        reads = (("HGET", stream_key(table_id, "reports"), each) for each in dispute_ids)
        erased, *stored = await self._run(table_id, ("SMEMBERS", erased_key(table_id)), *reads)
        reports = {each: report.decode() for each, report in zip(dispute_ids, stored, strict=True) if report}
        return Before(reports, frozenset(seat.decode() for seat in erased))

    async def keep(self, dispute_id: str, report: str, draft: int | None, before: Before) -> bool:
        """False, and nothing is written, if the report was replaced or a seat erased since `before`.

        `draft` is as in `drafts`, or None for a report that is final.
        """
        table_id = table_of(dispute_id)
        shard = shard_of(table_id)
        own = stream_key(table_id, "reports"), stream_key(table_id, DRAFTS), erased_key(table_id)
        keys = (*own, index_key(shard, UNREPORTED), index_key(shard, DRAFTS))
        replaced = hashlib.sha1(before.reports.get(dispute_id, "").encode(), usedforsecurity=False)
        written = table_id, dispute_id, report, "" if draft is None else draft
        expected = replaced.hexdigest(), len(before.erased)
        now = self._servers.node(shard).clock.now()
        [is_kept] = await self._run(table_id, ("EVAL", _KEEP, len(keys), *keys, *written, *expected, now))
        return bool(is_kept)

    async def drafts(self, table_id: str) -> dict[str, int]:
        """By dispute: the last event in the draft if its hand was in play there, or else 0.

        A table that has none is taken off the queue.
        """
        drafts, queue = stream_key(table_id, DRAFTS), index_key(shard_of(table_id), DRAFTS)
        commands = ("HGETALL", drafts), ("EVAL", _LEAVE_IF_DONE, 2, drafts, queue, table_id)
        stored, _ = await self._servers.run(shard_of(table_id), *commands, confirm=False)
        return {dispute_id.decode(): int(seq) for dispute_id, seq in as_dict(stored).items()}

    async def _run(self, table_id: str, *commands: Command) -> list[Any]:
        return await self._servers.run(shard_of(table_id), *commands)
