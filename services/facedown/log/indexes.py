"""Reading the sorted sets that every shard keeps of its tables."""

import asyncio
from collections.abc import Callable
from itertools import starmap
from typing import Any

from redis.exceptions import ResponseError

from facedown.log.names import SHARDS, SortedSet, index_key, shard_of
from facedown.log.node import Command, Node
from facedown.log.servers import Servers
from facedown.table.refusals import Refusal

Scored = tuple[int, str]  # a score and a table's id

HALTED_PAUSE = 60_000  # ms until a halted table's clock is tried again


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
    return [(int(score), table_id.decode()) for score, table_id in pairs]


async def overdue(servers: Servers, by: int, most: int) -> list[Scored]:
    """Up to `most` tables a shard whose deadline passed at least `by` ms ago."""

    def command(shard: str) -> Command:
        latest = servers.node(shard).clock.now() - by
        return (
            "ZRANGEBYSCORE",
            index_key(shard, "deadlines"),
            "-inf",
            latest,
            "WITHSCORES",
            "LIMIT",
            0,
            most,
        )

    return _scored(await from_every_shard(servers, command, partial=True))


async def newest(servers: Servers, index: SortedSet, most: int, before: Scored | None = None) -> list[Scored]:
    """The tables with the highest scores, below `before`."""

    def command(shard: str) -> Command:
        top = before[0] if before else "+inf"
        # The spare ones stand in for those with the score of `before` that were listed already.
        return ("ZREVRANGEBYSCORE", index_key(shard, index), top, "-inf", "WITHSCORES", "LIMIT", 0, most + 16)

    found = _scored(await from_every_shard(servers, command))
    return sorted((each for each in found if before is None or each < before), reverse=True)[:most]


async def mark_halted(servers: Servers, table_id: str) -> None:
    """List the table as halted, and put its deadline off so that it does not crowd out the others."""
    shard = shard_of(table_id)
    now = servers.node(shard).clock.now()
    await servers.run(
        shard,
        ("ZADD", index_key(shard, "halted"), "NX", now, table_id),
        ("ZADD", index_key(shard, "deadlines"), "XX", now + HALTED_PAUSE, table_id),
        confirm=False,
    )
