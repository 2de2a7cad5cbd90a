"""The streams of results in Redis. A game's stream, its indexes and its ratings share one slot."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from facedown.club.results.entries import Item, Numbered, Result, Void, decode, encode
from facedown.store.names import index_key, shard_of
from facedown.store.node import Command, unavailable
from facedown.store.streams import PAGE, Streams
from facedown.table.entries import Entry
from facedown.table.refusals import BrokenLog

TO_RATE = "to-rate"  # the queue of streams that have entries which their ratings do not yet hold
INDEXED = "last"  # the field, among a stream's tables, that says up to which entry its indexes are whole

# An entry depends on no other, so Redis numbers it and writers never have to try again. A full Redis takes
# it too, since the audit that adds a result is the first step towards freeing its table's memory.
_ADD = """#!lua flags=allow-oom
local log, tables, voids, to_rate = unpack(KEYS)
local id, indexed, table_id, hash, event, voided = unpack(ARGV)
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
local length = last and last[1]:match('%d+') or '0'
if (redis.call('HGET', tables, indexed) or '0') ~= length then return -1 end
if voided == '' then
  if redis.call('HEXISTS', tables, table_id) == 1 then return 0 end
elseif (redis.call('ZSCORE', voids, table_id) or 0) % 2 == tonumber(voided) then
  return 0
end
for i = 3, #KEYS do redis.call('ZCARD', KEYS[i]) end -- a damaged key fails here, before any write
local seq = length + 1
redis.call('XADD', log, seq .. '-0', 'hash', hash, 'event', event)
if voided == '' then redis.call('HSET', tables, table_id, seq)
else redis.call('ZADD', voids, 2 * seq + voided, table_id) end
for i = 5, #KEYS do redis.call('ZADD', KEYS[i], seq, seq) end
redis.call('HSET', tables, indexed, seq)
redis.call('ZADD', to_rate, seq, id)
return seq
"""


def stream_of(game: str) -> str:
    """The id of a game's stream."""
    return base64.b32encode(hashlib.sha256(f"results of {game}".encode()).digest()[:15]).decode().lower()


def void_score(seq: int, void: Void) -> int:
    """A table's score in its stream's `voids`. A later entry's is higher, and an odd one is a void."""
    return 2 * seq + void.voided


class Results(Streams[None]):
    """To follow a game's results, keep the last `seq` that was dealt with, and ask for those `after` it.

    Readers raise BrokenLog at an entry that is damaged.
    """

    prefix = "result-"

    def fold(self, state: None, entry: Entry) -> None:
        decode(entry)

    def request_key_of(self, entry: Entry) -> str:
        item = decode(entry).item
        return item.table if isinstance(item, Result) else ""

    def player_key(self, stream_id: str, player_id: str) -> str:
        """The sorted set of the numbers of a player's results."""
        return f"{self.key(stream_id, 'of')}:{player_id}"

    async def add(self, item: Item) -> bool:
        """False, and nothing is added, for a table's second result or a void that changes nothing."""
        stream_id = stream_of(item.game)
        keys = [self.key(stream_id, part) for part in ("log", "requests", "voids")]
        keys.append(index_key(shard_of(stream_id), TO_RATE))
        if isinstance(item, Result):
            keys += (self.player_key(stream_id, player_id) for player_id in item.players)
        voided = int(item.voided) if isinstance(item, Void) else ""
        data, digest = encode(item)
        values = stream_id, INDEXED, item.table, digest.hex(), data, voided
        [seq] = await self.run(stream_id, ("EVAL", _ADD, len(keys), *keys, *values))
        if seq < 0:
            raise unavailable("the index of results is lost, until 'facedown rebuild' is run")
        return bool(seq)

    async def after(self, game: str, seq: int, most: int = PAGE) -> list[Numbered]:
        """The entries that follow a cursor, oldest first. The cursor 0 gives the first."""
        return await self.page(stream_of(game), seq, most)

    async def page(self, stream_id: str, after: int, most: int = PAGE) -> list[Numbered]:
        return list(await self.lazy_page(stream_id, after, most))

    async def lazy_page(self, stream_id: str, after: int, most: int) -> Iterator[Numbered]:
        """Decodes each entry as it is taken, so that a long fold gives the garbage collector no work."""
        entries = await self.read(stream_id, after + 1, most)
        for seq, entry in enumerate(entries, after + 1):
            if entry.seq != seq:
                raise BrokenLog(seq, "It is missing.")
        return map(decode, entries)

    async def length(self, stream_id: str) -> int:
        """The number of the last entry."""
        [last] = await self.run(stream_id, ("XREVRANGE", self.key(stream_id, "log"), "+", "-", "COUNT", 1))
        return int(last[0][0].partition(b"-")[0]) if last else 0

    async def of_table(self, game: str, table_id: str) -> Numbered | None:
        """The table's result, voided or not."""
        entry = await self.find(stream_of(game), table_id)
        return decode(entry) if entry else None

    async def voided_among(self, game: str, table_ids: Sequence[str]) -> set[str]:
        if not table_ids:
            return set()
        stream_id = stream_of(game)
        [scores] = await self.run(stream_id, ("ZMSCORE", self.key(stream_id, "voids"), *table_ids))
        return {each for each, score in zip(table_ids, scores, strict=True) if score and int(score) % 2}

    async def voided(self, stream_id: str) -> set[str]:
        [found] = await self.run(stream_id, ("ZRANGE", self.key(stream_id, "voids"), 0, -1, "WITHSCORES"))
        return {each.decode() for each, score in zip(found[::2], found[1::2], strict=True) if int(score) % 2}

    async def run(self, stream_id: str, *commands: Command) -> list[Any]:
        return await self.servers.run(shard_of(stream_id), *commands)
