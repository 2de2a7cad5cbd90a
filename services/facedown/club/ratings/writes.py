"""Storing a game's ratings. Readers see all of a write or none of it."""

import secrets
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from facedown.club.ratings.fold import POINT, RatingFold
from facedown.club.ratings.model import Rating
from facedown.club.ratings.store import CHUNK, PARTS, RATING, chunk_field, place
from facedown.club.results.entries import Numbered
from facedown.club.results.stream import TO_RATE, Results
from facedown.store.names import index_key, shard_of
from facedown.store.node import Command

REFOLDS = "refolds"  # the queue of streams whose ratings have to be folded again from the start
DRAFT_LASTS = 600  # seconds for which the keys of a replacement outlive a process that was killed
AT_A_TIME = 500  # players in one command

# Every script begins so. `seq` and `hash` name the last entry folded, which a failover may have lost.
_CHECKS = """#!lua
local log, mark, to_rate, refolds, ratings, leaderboard, history = unpack(KEYS)
local id, old, new, seq, hash = unpack(ARGV, 1, 5)
if old ~= '*' and (redis.call('GET', mark) or '') ~= old then return 0 end
local last = redis.call('XRANGE', log, seq .. '-0', seq .. '-0')[1]
if hash ~= '' and not (last and last[2][2] == hash) then return 0 end
local function finish()
  redis.call('SET', mark, new)
  local more = redis.call('XRANGE', log, (seq + 1) .. '-0', '+', 'COUNT', 1)[1]
  if more then redis.call('ZADD', to_rate, seq, id) else redis.call('ZREM', to_rate, id) end
  return 1
end
"""

_ADD = f"""{_CHECKS}
if old == '' then redis.call('UNLINK', ratings, leaderboard, history) end
redis.call('HLEN', ratings) redis.call('ZCARD', leaderboard) redis.call('HLEN', history) -- damage fails here
local chunks = 7 + 4 * ARGV[6]
for i = 7, chunks - 1, 4 do
  redis.call('HSET', ratings, ARGV[i], ARGV[i + 1])
  redis.call('ZREM', leaderboard, ARGV[i + 2])
  redis.call('ZADD', leaderboard, 0, ARGV[i + 3])
end
for i = chunks, #ARGV, 2 do
  redis.call('HSET', history, ARGV[i], (redis.call('HGET', history, ARGV[i]) or '') .. ARGV[i + 1])
end
return finish()
"""

_QUEUE_REFOLD = f"""{_CHECKS}
redis.call('ZADD', refolds, 1, id)
return redis.call('ZREM', to_rate, id)
"""

# The drafts follow the other keys, and their sizes the other values.
_REPLACE = f"""{_CHECKS}
for i, size in ipairs({{'HLEN', 'ZCARD', 'HLEN'}}) do
  if redis.call(size, KEYS[7 + i]) ~= tonumber(ARGV[5 + i]) then return 0 end
end
for i = 5, 7 do
  redis.call('UNLINK', KEYS[i])
  if redis.call('PERSIST', KEYS[i + 3]) == 1 then redis.call('RENAME', KEYS[i + 3], KEYS[i]) end
end
redis.call('ZREM', refolds, id)
return finish()
"""


class Mark(NamedTuple):
    """How far the stored ratings go. Every write gives them another `text`."""

    seq: int
    text: str


class RatingWrites:
    """A write gives False, and does nothing, if the ratings are no longer at its `mark`."""

    def __init__(self, results: Results, stream_id: str) -> None:
        self._results, self._id = results, stream_id

    async def mark(self) -> Mark:
        [stored] = await self._results.run(self._id, ("GET", self._results.key(self._id, "rated-to")))
        return Mark(int(stored.partition(b".")[0]), stored.decode()) if stored else Mark(0, "")

    async def add(
        self, mark: Mark, last: Numbered | None, before: Mapping[str, Rating], fold: RatingFold
    ) -> bool:
        """Store a fold that began with the ratings `before`."""
        players: list[str | bytes] = []
        chunks: list[str | bytes] = []
        for player_id, points in fold.points.items():
            old, new = before.get(player_id, Rating()), fold.rating(player_id)
            places = place(player_id, old.points), place(player_id, new.points)
            players += player_id, RATING.pack(*new), *places
            chunks += (part for chunk in _chunks(player_id, old.games, points) for part in chunk)
        return await self._run(_ADD, mark, last, [], len(fold.points), *players, *chunks)

    async def queue_refold(self, mark: Mark) -> None:
        await self._run(_QUEUE_REFOLD, mark, None, [])

    async def replace(self, mark: Mark | None, last: Numbered, fold: RatingFold) -> bool:
        """Store a fold of the whole stream. With no mark, whatever is stored is replaced."""
        own = secrets.token_hex(8)
        drafts = ratings, leaderboard, history = [
            f"{self._results.key(self._id, part)}:{own}" for part in PARTS
        ]
        pending, fields = iter(fold.points), 0
        while rows := {each: fold.rating(each) for each in islice(pending, AT_A_TIME)}:
            chunks = [chunk for each in rows for chunk in _chunks(each, 0, fold.points[each])]
            fields += len(chunks)
            commands: list[Command] = [
                ("HSET", ratings, *(part for each in rows for part in (each, RATING.pack(*rows[each])))),
                (
                    "ZADD",
                    leaderboard,
                    *(part for each in rows for part in (0, place(each, rows[each].points))),
                ),
                ("HSET", history, *(part for chunk in chunks for part in chunk)),
            ]
            await self._results.run(self._id, *commands, *(("EXPIRE", key, DRAFT_LASTS) for key in drafts))
        is_stored = await self._run(_REPLACE, mark, last, drafts, len(fold.points), len(fold.points), fields)
        await self._results.run(self._id, ("UNLINK", *drafts))
        return is_stored

    async def _run(
        self,
        script: str,
        mark: Mark | None,
        last: Numbered | None,
        drafts: list[str],
        *values: str | bytes | int,
    ) -> bool:
        keys = [self._results.key(self._id, part) for part in ("log", "rated-to")]
        keys += (index_key(shard_of(self._id), queue) for queue in (TO_RATE, REFOLDS))
        keys += *(self._results.key(self._id, part) for part in PARTS), *drafts
        seq, digest = (last.seq, last.hash.hex()) if last else (mark.seq if mark else 0, "")
        marks = mark.text if mark else "*", f"{seq}.{secrets.token_hex(8)}"
        command = ("EVAL", script, len(keys), *keys, self._id, *marks, seq, digest, *values)
        [is_done] = await self._results.run(self._id, command)
        return bool(is_done)


def _chunks(player_id: str, games: int, points: bytearray) -> Iterator[tuple[str, bytes]]:
    """The fields of the history, each with what it gains, for points that follow so many games."""
    start = 0
    while start < len(points):
        done = games + start // POINT.size
        end = start + (CHUNK - done % CHUNK) * POINT.size
        yield chunk_field(player_id, done + 1), bytes(points[start:end])
        start = end
