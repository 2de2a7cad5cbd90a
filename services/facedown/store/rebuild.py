"""Recreates all that is derived from one kind's streams. It is safe while workers and jobs run."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

from pydantic_core import to_json

from facedown.store.indexes import members
from facedown.store.names import SHARDS, index_key, shard_of
from facedown.store.node import unavailable
from facedown.store.servers import Servers
from facedown.store.streams import State, Streams
from facedown.table.refusals import BrokenLog, Refusal

ATTEMPTS = 200
AT_ONCE = 32  # streams that are folded together
CHUNK = 500  # request ids in one command

# Sets a stream's scores unless its head has moved. A stream stays out of a queue whose work is done for it.
_SET_SCORES = """#!lua
local id, head, scores, done_in = ARGV[1], ARGV[2], cjson.decode(ARGV[3]), cjson.decode(ARGV[4])
local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (last and last[2][2] or '') ~= head then return 0 end
for queue, later in pairs(done_in) do
  for _, index in ipairs(later) do
    if redis.call('ZSCORE', index, id) then scores[queue] = cjson.null end
  end
end
for index, score in pairs(scores) do
  if score == cjson.null then redis.call('ZREM', index, id) else redis.call('ZADD', index, score, id) end
end
return 1
"""


async def rebuild(
    streams: Streams[State],
    on_folded: Callable[[State], object],
    passed_over: Callable[[Refusal], bool] = lambda _: False,
) -> dict[str, BrokenLog]:
    """Sets every stream's request ids and scores again. Gives those that do not fold, by id.

    A stream's Refusal ends the rebuild, unless `passed_over` accepts it.
    """
    await clear_damaged(streams.servers, _sorted_sets(streams))
    listed = [await members(streams.servers, index) for index in streams.indexes]
    pending, broken = iter((await streams.ids()).union(*listed)), {}

    async def reindex_some() -> None:
        for stream_id in pending:
            try:
                if (state := await _reindex(streams, stream_id)) is not None:
                    on_folded(state)
            except BrokenLog as fault:
                broken[stream_id] = fault
            except Refusal as refusal:
                if not passed_over(refusal):
                    raise

    await asyncio.gather(*(reindex_some() for _ in range(AT_ONCE)))
    return broken


async def clear_damaged(servers: Servers, indexes: Iterable[str]) -> None:
    """Delete the keys of these indexes that hold anything but a sorted set."""
    for shard in SHARDS if (indexes := list(indexes)) else ():
        keys = [index_key(shard, index) for index in indexes]
        kinds = await servers.run(shard, *(("TYPE", key) for key in keys), confirm=False)
        if damaged := [key for key, kind in zip(keys, kinds, strict=True) if kind not in (b"zset", b"none")]:
            await servers.run(shard, ("DEL", *damaged))


def _sorted_sets(streams: Streams[Any]) -> list[str]:
    return [*streams.indexes, *(index for later in streams.done_in.values() for index in later)]


async def _reindex(streams: Streams[State], stream_id: str) -> State | None:
    """None if Redis has no such stream. Goes on folding for as long as the head keeps moving."""
    servers, shard, log = streams.servers, shard_of(stream_id), streams.key(stream_id, "log")
    keys = {index: index_key(shard, index) for index in _sorted_sets(streams)}
    done_in = {keys[queue]: [keys[index] for index in later] for queue, later in streams.done_in.items()}
    state, seq, head = None, 0, b""
    for _ in range(ATTEMPTS):
        [exists] = await servers.run(shard, ("EXISTS", log), confirm=False)
        requests: list[str | int] = []
        if exists:
            async for entry in streams.entries(stream_id, seq + 1):
                state, seq, head = streams.fold(state, entry), entry.seq, entry.hash
                if request_key := streams.request_key_of(entry):
                    requests += request_key, seq
        else:
            state, seq, head = None, 0, b""
        for start in range(0, len(requests), 2 * CHUNK):
            note = ("HSET", streams.key(stream_id, "requests"), *requests[start : start + 2 * CHUNK])
            await servers.run(shard, note, confirm=False)
        scores = {keys[index]: score for index, score in streams.scores(state).items()}
        arguments = stream_id, head.hex(), to_json(scores), to_json(done_in)
        [is_set] = await servers.run(
            shard, ("EVAL", _SET_SCORES, 1 + len(keys), log, *keys.values(), *arguments)
        )
        if is_set:
            return state
    raise unavailable(f"the head of {stream_id} keeps moving")
