"""Recreates all that is derived from the logs. It is safe while workers and jobs run."""

import asyncio
from collections import Counter

from pydantic_core import to_json

from facedown.log.disputes import Disputes
from facedown.log.indexes import from_every_shard, mark_halted
from facedown.log.names import SHARDS, Part, SortedSet, index_key, is_table_id, shard_of, table_key
from facedown.log.node import unavailable
from facedown.log.servers import Servers
from facedown.log.tables import Log
from facedown.table import fold
from facedown.table.refusals import BrokenLog
from facedown.table.state import Table

FROM_LOG: tuple[SortedSet, ...] = ("audits", "deadlines", "lobby", "live", "failed", "halted")
AUDITED: tuple[SortedSet, ...] = ("passed", "archived")
OTHERS: tuple[SortedSet, ...] = ("dropped", "disputes", "unreported")
ATTEMPTS = 200
AT_ONCE = 32  # tables
CHUNK = 500  # requests a command

# Sets a table's scores unless its head has moved. A table that has passed its audit is not sent back.
_SET_SCORES = """#!lua
local id, head, scores = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local log, passed, archived, audits = unpack(KEYS)
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and last[2][2] or '') ~= head then return 0 end
if redis.call('ZSCORE', passed, id) or redis.call('ZSCORE', archived, id) then scores[audits] = false end
for index, score in pairs(scores) do
  if score then redis.call('ZADD', index, score, id) else redis.call('ZREM', index, id) end
end
return 1
"""


async def stored_ids(servers: Servers, part: Part) -> set[str]:
    """The tables that have this part in Redis."""
    found: set[str] = set()
    for shard in {servers.node(shard): shard for shard in SHARDS}.values():
        cursor = None
        while cursor != b"0":
            command = ("SCAN", cursor or 0, "MATCH", f"fd:{{??}}:{part}:*", "COUNT", 2000)
            [(cursor, keys)] = await servers.run(shard, command, confirm=False)
            found.update(name.decode(errors="replace").rpartition(":")[2] for name in keys)
    return set(filter(is_table_id, found))


async def members(servers: Servers, index: SortedSet) -> set[str]:
    replies = await from_every_shard(servers, lambda shard: ("ZRANGE", index_key(shard, index), 0, -1))
    return {member.decode() for reply in replies for member in reply}


async def rebuild(log: Log) -> tuple[Counter[str], dict[str, BrokenLog]]:
    """Counts of "live", "ended" and "archived" tables and of "disputes"; and each log that does not fold."""
    servers = log.servers
    await _clear_damaged_sets(servers)
    counts, broken = Counter[str](), dict[str, BrokenLog]()
    logs = await stored_ids(servers, "log")
    for table_id in set(await log.archive.table_ids() if log.archive else ()) - logs:
        await mark_dropped(servers, table_id)
    counts["archived"] = len(await members(servers, "dropped") - logs)
    indexed = set[str]().union(*[await members(servers, index) for index in FROM_LOG])
    pending = iter(logs | set(filter(is_table_id, indexed)))

    async def reindex_some() -> None:
        for table_id in pending:
            try:
                if table := await _reindex(log, table_id):
                    counts["ended" if table.over else "live"] += 1
            except BrokenLog as fault:
                broken[table_id] = fault
                await mark_halted(servers, table_id)

    await asyncio.gather(*(reindex_some() for _ in range(AT_ONCE)))
    for table_id in await stored_ids(servers, "disputes"):
        counts["disputes"] += await Disputes(servers).reindex(table_id)
    return counts, broken


async def mark_dropped(servers: Servers, table_id: str) -> None:
    shard = shard_of(table_id)
    now = servers.node(shard).clock.now()
    await servers.run(shard, ("ZADD", index_key(shard, "dropped"), "NX", now, table_id))


async def _clear_damaged_sets(servers: Servers) -> None:
    for shard in SHARDS:
        keys = [index_key(shard, index) for index in (*FROM_LOG, *AUDITED, *OTHERS)]
        kinds = await servers.run(shard, *(("TYPE", key) for key in keys), confirm=False)
        if damaged := [key for key, kind in zip(keys, kinds, strict=True) if kind not in (b"zset", b"none")]:
            await servers.run(shard, ("DEL", *damaged))


async def _reindex(log: Log, table_id: str) -> Table | None:
    """None if Redis has no such log. Goes on folding for as long as the head keeps moving."""
    servers, shard, stream = log.servers, shard_of(table_id), table_key(table_id, "log")
    keys = [stream, *(index_key(shard, index) for index in (*AUDITED, *FROM_LOG))]
    table = None
    for _ in range(ATTEMPTS):
        [exists] = await servers.run(shard, ("EXISTS", stream), confirm=False)
        table = await _fold_on(log, table_id, table) if exists else None
        due = {str(index): score for index, score in table.indexes().items()} if table else {}
        scores = {index_key(shard, index): due.get(index, False) for index in FROM_LOG}
        if table and not table.over:  # if its audit failed, its end was lost, and that alarm stays
            del scores[index_key(shard, "failed")]
        head = table.hash.hex() if table else ""
        [done] = await servers.run(
            shard, ("EVAL", _SET_SCORES, len(keys), *keys, table_id, head, to_json(scores))
        )
        if done:
            return table
    raise unavailable(f"the head of {table_id} keeps moving")


async def _fold_on(log: Log, table_id: str, table: Table | None) -> Table | None:
    """Also notes each request, so that a retry still finds its first result."""
    requests: list[str | int] = []
    async for entry in log.entries(table_id, table.seq + 1 if table else 1):
        table = table or fold.table_of(entry)
        if request := fold.read(table, entry).event.request:
            requests += request.partition(".")[0], entry.seq
    for start in range(0, len(requests), 2 * CHUNK):
        command = ("HSET", table_key(table_id, "requests"), *requests[start : start + 2 * CHUNK])
        await log.servers.run(shard_of(table_id), command, confirm=False)
    return table
