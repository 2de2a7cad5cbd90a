"""Slow work that waits in the shards' sorted sets. It stays listed there if the broker loses a task."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from facedown.store.functions import even_if_full
from facedown.store.indexes import from_every_shard
from facedown.store.names import index_key, key, shard_of
from facedown.store.node import Command
from facedown.store.servers import Servers

CLAIM_LASTS = 15_000  # ms; a claim only keeps two processes from doing the same work
AT_A_TIME = 16  # items a shard

# KEYS: the set to leave, the set to enter, then keys to delete. Whoever comes second does nothing.
_MOVE = """#!lua flags=allow-oom
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) then return 0 end
redis.call('ZADD', KEYS[2], ARGV[2], ARGV[1])
redis.call('ZREM', KEYS[1], ARGV[1])
for i = 3, #KEYS do redis.call('DEL', KEYS[i]) end
return 1
"""

_TAKE_OFF = """#!lua flags=allow-oom
if redis.call('ZSCORE', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('ZREM', KEYS[1], ARGV[1]) end
return redis.call('DEL', KEYS[2])
"""


@dataclass(frozen=True)
class Job:
    """What to do with each item of a queue. `do` takes the item off it, and is safe to run twice."""

    queue: str
    do: Callable[[str], Awaitable[None]]
    age: int = 0  # ms for which an item waits first
    can_run: Callable[[], Awaitable[bool]] | None = None


def _claim_key(queue: str, item: str) -> str:
    return key(shard_of(item), f"claim:{queue}:{item}")


async def waiting(servers: Servers, queue: str, age: int = 0) -> list[str]:
    """Some of the items that have waited for `age` ms."""

    def command(shard: str) -> Command:
        latest = servers.node(shard).clock.now() - age if age else "+inf"
        return "ZRANGEBYSCORE", index_key(shard, queue), "-inf", latest, "LIMIT", 0, AT_A_TIME

    replies = await from_every_shard(servers, command, partial=True)
    return [item.decode() for reply in replies for item in reply]


async def claim(servers: Servers, queue: str, items: Iterable[str]) -> list[str]:
    """Claim and return the items that are still in the queue, and that no other process has claimed."""
    by_shard: dict[str, list[str]] = {}
    for item in items:
        by_shard.setdefault(shard_of(item), []).append(item)

    async def in_shard(shard: str, items: list[str]) -> list[str]:
        claims = (even_if_full("SET", _claim_key(queue, item), 1, "NX", "PX", CLAIM_LASTS) for item in items)
        waits = ("ZMSCORE", index_key(shard, queue), *items)
        scores, *taken = await servers.run(shard, waits, *claims, confirm=False)
        return [item for item, score, mine in zip(items, scores, taken, strict=True) if score and mine]

    claimed = await asyncio.gather(*(in_shard(*each) for each in by_shard.items()), return_exceptions=True)
    return [item for each in claimed if isinstance(each, list) for item in each]


async def renew(servers: Servers, queue: str, item: str) -> None:
    """Make a claim last, for work that takes long."""
    await servers.run(shard_of(item), ("PEXPIRE", _claim_key(queue, item), CLAIM_LASTS), confirm=False)


async def release(servers: Servers, queue: str, item: str) -> None:
    """Give up a claim, so that what is left of the work need not wait for its end."""
    await servers.run(shard_of(item), ("DEL", _claim_key(queue, item)), confirm=False)


async def take_off(servers: Servers, queue: str, item: str, score: int) -> None:
    """For an item that is done, unless another score shows that it has been queued again meanwhile."""
    keys = index_key(shard_of(item), queue), _claim_key(queue, item)
    await servers.run(shard_of(item), ("EVAL", _TAKE_OFF, 2, *keys, item, score), confirm=False)


async def put_back(servers: Servers, queue: str, item: str) -> None:
    """For an item that has to wait longer: it goes to the back of its queue, and any job may take it."""
    shard = shard_of(item)
    to_the_back = ("ZADD", index_key(shard, queue), "XX", servers.node(shard).clock.now(), item)
    await servers.run(shard, to_the_back, ("DEL", _claim_key(queue, item)), confirm=False)


async def move_on(servers: Servers, item: str, old: str, new: str, delete: Iterable[str] = ()) -> bool:
    """Move an item to another sorted set, and delete these keys with it. False if another job has done so."""
    shard = shard_of(item)
    keys = [index_key(shard, old), index_key(shard, new), _claim_key(old, item), *delete]
    command: Command = ("EVAL", _MOVE, len(keys), *keys, item, servers.node(shard).clock.now())
    [moved] = await servers.run(shard, command, confirm=False)
    return bool(moved)
