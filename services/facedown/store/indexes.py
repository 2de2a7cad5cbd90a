"""Reading the sorted sets that every shard keeps of its streams."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, starmap
from typing import Any

from redis.exceptions import ResponseError

from facedown.store.functions import LIBRARY
from facedown.store.names import SHARDS, index_key, is_stream_id
from facedown.store.node import Command, Node
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

Scored = tuple[int, str]  # a score and a stream's id
LARGEST_SCORE = 2**53

_WITH_SCORE = """#!lua flags=no-writes
local found = {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], ARGV[1], ARGV[1])) do
  local other = redis.call('ZSCORE', KEYS[2], id)
  if other then table.insert(found, id) table.insert(found, other) end
end
return found
"""


async def from_every_shard(
    servers: Servers, command: Callable[[str], Command], partial: bool = False
) -> list[Any]:
    """One reply a shard, in no order. With `partial`, a shard that cannot answer at once gives none."""
    shards: dict[Node, list[str]] = {}
    for shard in SHARDS:
        shards.setdefault(servers.node(shard), []).append(shard)

    async def ask(node: Node, group: list[str]) -> list[Any]:
        try:
            replies = await servers.attempt(node, list(map(command, group)), confirm=False)
        except Refusal:
            if partial:
                return []
            raise
        answered = []
        for shard, reply in zip(group, replies, strict=True):
            if not isinstance(reply, ResponseError):
                answered.append(reply)
            elif not partial:
                answered += await servers.run(shard, command(shard), confirm=False)
        return answered

    return [reply for replies in await asyncio.gather(*starmap(ask, shards.items())) for reply in replies]


def _scored(replies: list[Any]) -> list[Scored]:
    pairs = (pair for reply in replies for pair in zip(reply[1::2], reply[::2], strict=True))
    return [(_whole(score), stream_id.decode(errors="replace")) for score, stream_id in pairs]


def _whole(score: bytes) -> int:
    """One damaged member, with a fraction or an infinity as its score, must not hide all the others."""
    return int(max(-LARGEST_SCORE, min(float(score), LARGEST_SCORE)))


async def overdue(servers: Servers, index: str, by: int, most: int) -> list[Scored]:
    """From an index of deadlines, up to `most` streams a shard that were due at least `by` ms ago.

    Every worker asks several times a second, so one call covers all the shards of a Cluster slot.
    A shard that cannot answer at once gives none.
    """
    slots: dict[Node, dict[str, list[str]]] = {}
    for shard in SHARDS:
        slots.setdefault(servers.node(shard), {}).setdefault(servers.slot(shard), []).append(
            index_key(shard, index)
        )

    async def ask(node: Node) -> list[Any]:
        latest = node.clock.now() - by
        calls: list[Command] = [
            ("FCALL", f"{LIBRARY}_overdue", len(keys), *keys, latest, most) for keys in slots[node].values()
        ]
        with suppress(Refusal):
            return await servers.attempt(node, calls, confirm=False)
        return []

    replies = chain.from_iterable(await asyncio.gather(*map(ask, slots)))
    return _scored([reply for reply in replies if not isinstance(reply, ResponseError)])


async def newest(servers: Servers, index: str, most: int, before: Scored | None = None) -> list[Scored]:
    """The streams with the highest scores, below `before`."""

    def command(shard: str, top: int | str, count: int) -> Command:
        return ("ZREVRANGEBYSCORE", index_key(shard, index), top, "-inf", "WITHSCORES", "LIMIT", 0, count)

    return await newest_by(servers, command, most, before)


async def newest_by(
    servers: Servers, command: Callable[[str, int | str, int], Command], most: int, before: Scored | None
) -> list[Scored]:
    """As `newest`, by a command that takes a shard, a top score and a count, and gives ids with scores."""
    top = before[0] if before else "+inf"
    # 16 more than needed, since some with the very score of `before` were listed already.
    found = _scored(await from_every_shard(servers, lambda shard: command(shard, top, most + 16)))
    return sorted((each for each in found if before is None or each < before), reverse=True)[:most]


async def at_least(servers: Servers, index: str, score: int) -> list[Scored]:
    def command(shard: str) -> Command:
        return "ZRANGEBYSCORE", index_key(shard, index), score, "+inf", "WITHSCORES"

    return _scored(await from_every_shard(servers, command))


async def members(servers: Servers, index: str) -> set[str]:
    replies = await from_every_shard(servers, lambda shard: ("ZRANGE", index_key(shard, index), 0, -1))
    return set(filter(is_stream_id, (each.decode(errors="replace") for reply in replies for each in reply)))


async def with_score(servers: Servers, index: str, score: int, scored_by: str) -> list[Scored]:
    """The streams that have exactly this score, each with its score in another index."""

    def command(shard: str) -> Command:
        return "EVAL", _WITH_SCORE, 2, index_key(shard, index), index_key(shard, scored_by), score

    return _scored(await from_every_shard(servers, command))


async def count(servers: Servers, index: str) -> int:
    return sum(await from_every_shard(servers, lambda shard: ("ZCARD", index_key(shard, index))))


async def stored_ids(servers: Servers, part: str) -> set[str]:
    """The streams that have this part in Redis. It scans all keys."""
    found: set[str] = set()
    for shard in {servers.node(shard): shard for shard in SHARDS}.values():
        cursor = None
        while cursor != b"0":
            command = ("SCAN", cursor or 0, "MATCH", f"fd:{{??}}:{part}:*", "COUNT", 2000)
            [(cursor, keys)] = await servers.run(shard, command, confirm=False)
            found.update(name.decode(errors="replace").rpartition(":")[2] for name in keys)
    return set(filter(is_stream_id, found))
