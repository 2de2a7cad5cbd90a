"""Tables whose records have expired. Each id stays among the dropped, so that no retry makes it again."""

from typing import Final

from facedown.store.indexes import from_every_shard
from facedown.store.names import index_key, shard_of
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

EXPIRED = 10**13  # its score in "dropped", which is later than any time
EXPIRING: Final = "expiring"  # the queue of expired tables whose files are yet to be removed

_MARK = """#!lua flags=allow-oom
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('ZADD', KEYS[2], 'NX', ARGV[3], ARGV[1])
"""


def record_expired() -> Refusal:
    return Refusal("UNKNOWN_TABLE", "That table's record has expired. The host no longer keeps it.")


async def mark_expired(servers: Servers, table_id: str) -> None:
    shard = shard_of(table_id)
    keys = index_key(shard, "dropped"), index_key(shard, EXPIRING)
    await servers.run(shard, ("EVAL", _MARK, 2, *keys, table_id, EXPIRED, servers.node(shard).clock.now()))


async def expired_ids(servers: Servers) -> set[str]:
    replies = await from_every_shard(
        servers, lambda shard: ("ZRANGEBYSCORE", index_key(shard, "dropped"), EXPIRED, "+inf")
    )
    return {each.decode() for reply in replies for each in reply}
