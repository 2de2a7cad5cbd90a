"""Work that waits in the shards' sorted sets. Redis is the list of what is to do; the broker never is."""

import asyncio
from collections.abc import Iterable
from typing import Literal, TypeAlias

from facedown.log.indexes import from_every_shard
from facedown.log.names import Part, Stage, index_key, key, shard_of, table_key
from facedown.log.node import Command
from facedown.log.refused import SEATS, refusals_key
from facedown.log.servers import Servers

Queue: TypeAlias = Literal["audits", "passed", "archived", "unreported"]

CLAIM_LASTS = 15_000  # ms; it only spares work, which is safe to do twice
LOOK = 16  # items a shard
DROPPED_PARTS: tuple[Part, ...] = ("log", "requests", "followers", "checkpoint")

# KEYS: the set to leave, the set to enter, then keys to delete. Whoever comes second does nothing.
_MOVE = """#!lua flags=allow-oom
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) then return 0 end
redis.call('ZADD', KEYS[2], ARGV[2], ARGV[1])
redis.call('ZREM', KEYS[1], ARGV[1])
for i = 3, #KEYS do redis.call('DEL', KEYS[i]) end
return 1
"""


def _shard(item: str) -> str:
    """Of a table's id, or of a dispute's."""
    return shard_of(item.partition("-")[0])


def _claim_key(queue: str, item: str) -> str:
    return key(_shard(item), f"claim:{queue}:{item}")


async def waiting(servers: Servers, queue: Queue, age: int = 0) -> list[str]:
    """Some of the items that have waited for `age` ms."""

    def command(shard: str) -> Command:
        latest = servers.node(shard).clock.now() - age if age else "+inf"
        return "ZRANGEBYSCORE", index_key(shard, queue), "-inf", latest, "LIMIT", 0, LOOK

    replies = await from_every_shard(servers, command, partial=True)
    return [item.decode() for reply in replies for item in reply]


async def claim(servers: Servers, queue: Queue, items: Iterable[str]) -> list[str]:
    """Those that still wait, and that no other job has taken lately."""
    by_shard: dict[str, list[str]] = {}
    for item in items:
        by_shard.setdefault(_shard(item), []).append(item)

    async def in_shard(shard: str, items: list[str]) -> list[str]:
        claims = (("SET", _claim_key(queue, item), 1, "NX", "PX", CLAIM_LASTS) for item in items)
        waits = ("ZMSCORE", index_key(shard, queue), *items)
        scores, *taken = await servers.run(shard, waits, *claims, confirm=False)
        return [item for item, score, mine in zip(items, scores, taken, strict=True) if score and mine]

    claimed = await asyncio.gather(*(in_shard(*each) for each in by_shard.items()), return_exceptions=True)
    return [item for each in claimed if isinstance(each, list) for item in each]


async def move_on(servers: Servers, table_id: str, old: Stage, new: Stage) -> bool:
    """False if another job has done it. Moving to "dropped" deletes the table's log."""
    shard = shard_of(table_id)
    keys = [index_key(shard, old), index_key(shard, new), _claim_key(old, table_id)]
    if new == "dropped":
        keys += [table_key(table_id, part) for part in DROPPED_PARTS]
        keys += [refusals_key(table_id, seat) for seat in SEATS]
    command: Command = ("EVAL", _MOVE, len(keys), *keys, table_id, servers.node(shard).clock.now())
    [moved] = await servers.run(shard, command, confirm=False)
    return bool(moved)
