"""The disputes that seats have filed. Each stays when its table is dropped."""

import re

from pydantic import BaseModel, Field

from facedown.engine import Seat
from facedown.store import indexes
from facedown.store.names import SHARDS, index_key, shard_of, stream_key
from facedown.store.node import Command
from facedown.store.servers import Servers

is_dispute_id = re.compile(r"[a-z2-7]{24}-[0-9a-f]{12}").fullmatch

# Sorted sets of disputes, by when they were filed. An open dispute is in the first and not in the second.
FILED, RULED = "disputes", "ruled"
UNREPORTED = "unreported"  # the queue of those that wait for their first report

_FILE = """#!lua
local disputes, all, unreported, erased = unpack(KEYS)
local id, dispute, at, seat, without_note = unpack(ARGV)
if redis.call('SISMEMBER', erased, seat) == 1 then dispute = without_note end
if redis.call('HSETNX', disputes, id, dispute) == 1 then
  redis.call('ZADD', all, at, id)
  redis.call('ZADD', unreported, at, id)
end
return redis.call('HGET', disputes, id)
"""

# As ZREVRANGEBYSCORE on the first key, without the members of the second.
_NEWEST_OPEN = """#!lua flags=no-writes
local top, most, found = ARGV[1], tonumber(ARGV[2]), {}
for rank = redis.call('ZCOUNT', KEYS[1], '(' .. top, '+inf'), redis.call('ZCARD', KEYS[1]) - 1, 500 do
  local page = redis.call('ZREVRANGE', KEYS[1], rank, rank + 499, 'WITHSCORES')
  for i = 1, #page, 2 do
    if not redis.call('ZSCORE', KEYS[2], page[i]) then
      table.insert(found, page[i])
      table.insert(found, page[i + 1])
      if #found == 2 * most then return found end
    end
  end
end
return found
"""


class Dispute(BaseModel):
    id: str  # its table's id, a hyphen and 12 hex digits
    seat: Seat
    hand: int
    note: str
    at: int
    request: str  # a digest of the request's content
    # Filed with a token that the owner had replaced: 1 for the seat's first token, and so on.
    replaced_token: int = Field(default=0, exclude_if=lambda number: not number)

    @property
    def table_id(self) -> str:
        return table_of(self.id)

    def as_stored(self, **changes: str) -> str:
        return self.model_copy(update=changes).model_dump_json()


def table_of(dispute_id: str) -> str:
    return dispute_id.partition("-")[0]


def erased_key(table_id: str) -> str:
    """The set of the table's seats whose players have been erased."""
    return stream_key(table_id, "erased-seats")


class Disputes:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    async def file(self, dispute: Dispute) -> Dispute:
        """Store it and mark it for a report, in one step. Gives the first dispute that had this id."""
        shard = shard_of(dispute.table_id)
        keys = (
            stream_key(dispute.table_id, "disputes"),
            index_key(shard, FILED),
            index_key(shard, UNREPORTED),
            erased_key(dispute.table_id),
        )
        values = dispute.id, dispute.as_stored(), dispute.at, dispute.seat, dispute.as_stored(note="")
        [stored] = await self._servers.run(shard, ("EVAL", _FILE, len(keys), *keys, *values))
        return Dispute.model_validate_json(stored)

    async def get(self, dispute_id: str) -> Dispute | None:
        table_id = table_of(dispute_id)
        command = ("HGET", stream_key(table_id, "disputes"), dispute_id)
        [stored] = await self._servers.run(shard_of(table_id), command)
        return Dispute.model_validate_json(stored) if stored else None

    async def of_table(self, table_id: str) -> list[Dispute]:
        [stored] = await self._servers.run(shard_of(table_id), ("HVALS", stream_key(table_id, "disputes")))
        return list(map(Dispute.model_validate_json, stored))

    async def newest(self, most: int, before: indexes.Scored | None, ruled: bool | None) -> list[Dispute]:
        """Of all tables: the ruled ones, the open ones, or with None both."""

        def open_ones(shard: str, top: int | str, count: int) -> Command:
            return "EVAL", _NEWEST_OPEN, 2, index_key(shard, FILED), index_key(shard, RULED), top, count

        if ruled is False:
            found = await indexes.newest_by(self._servers, open_ones, most, before)
        else:
            found = await indexes.newest(self._servers, RULED if ruled else FILED, most, before)
        return [dispute for _, dispute_id in found if (dispute := await self.get(dispute_id))]

    async def ruled_among(self, table_id: str, disputes: list[Dispute]) -> set[str]:
        """The ids of those of a table's disputes that have a ruling."""
        shard, ids = shard_of(table_id), [each.id for each in disputes]
        [scores] = await self._servers.run(shard, ("ZMSCORE", index_key(shard, RULED), *ids)) if ids else [[]]
        return {dispute_id for dispute_id, score in zip(ids, scores, strict=True) if score}

    async def count_open(self) -> int:
        ruled = await indexes.count(self._servers, RULED)  # first, so that the difference is never negative
        return await indexes.count(self._servers, FILED) - ruled

    async def erase_seat(self, table_id: str, seat: Seat) -> None:
        """Erase the seat's notes. From now on none of its notes is kept, nor any report that quotes it."""
        shard, key = shard_of(table_id), stream_key(table_id, "disputes")
        await self._servers.run(shard, ("SADD", erased_key(table_id), seat))
        for dispute in await self.of_table(table_id):
            if dispute.seat == seat:
                blank = dispute.as_stored(note="", request="")  # the digest would confirm a guess
                await self._servers.run(shard, ("HSET", key, dispute.id, blank))

    async def reindex(self, dispute: Dispute, is_reported: bool) -> None:
        shard = shard_of(dispute.table_id)
        listed_in = (FILED,) if is_reported else (FILED, UNREPORTED)
        adds = (("ZADD", index_key(shard, index), dispute.at, dispute.id) for index in listed_in)
        await self._servers.run(shard, *adds)

    async def unlist_stray_rulings(self) -> None:
        """A backup that had to leave a table out still holds the rulings on its disputes."""
        for shard in SHARDS:
            ruled, filed = index_key(shard, RULED), index_key(shard, FILED)
            await self._servers.run(shard, ("ZINTERSTORE", ruled, 2, ruled, filed, "AGGREGATE", "MAX"))
