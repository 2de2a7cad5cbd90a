"""Reading the ratings that the jobs have stored. A call costs the same however many players there are."""

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

from facedown.club.ratings.fold import POINT
from facedown.club.ratings.model import FIRST, Rating
from facedown.club.results.stream import Results, stream_of
from facedown.store.node import Command
from facedown.store.servers import Servers

RATING = struct.Struct("<ddI")  # the fields of Rating
CHUNK = 64  # points in one field of the history

PARTS = ("ratings", "leaderboard", "history")  # the keys of one game

_CEILING, _DIGITS = 50_000_000, 8
is_place = re.compile(rf"[0-9]{{{_DIGITS}}}[a-z2-7]{{24}}").fullmatch

_PAGE = """#!lua flags=no-writes
local ratings, leaderboard = unpack(KEYS)
local digits, rows = tonumber(ARGV[3]), {}
for i, place in ipairs(redis.call('ZRANGEBYLEX', leaderboard, ARGV[1], '+', 'LIMIT', 0, ARGV[2])) do
  local above = redis.call('ZLEXCOUNT', leaderboard, '-', '(' .. place:sub(1, digits))
  rows[i] = {place, above, redis.call('HGET', ratings, place:sub(digits + 1))}
end
return {rows, redis.call('ZCARD', leaderboard)}
"""


def place(player_id: str, points: int) -> str:
    """A member of the leaderboard. All have one score, so they sort as text: by rating, and then by id."""
    return f"{_CEILING - points:0{_DIGITS}}{player_id}"


def chunk_field(player_id: str, game_number: int) -> str:
    """Where the history has the point of a player's game, counted from 1."""
    return f"{player_id}:{(game_number - 1) // CHUNK}"


class Row(NamedTuple):
    player_id: str
    rank: int  # equal ratings share a rank, and the next is skipped
    rating: Rating

    @property
    def place(self) -> str:
        return place(self.player_id, self.rating.points)


class Point(NamedTuple):
    number: int  # among the player's rated games, from 1
    seq: int  # of the result
    ended_at: int
    rating: int
    change: int


class Ratings:
    def __init__(self, servers: Servers) -> None:
        self.results = Results(servers)

    async def of(self, game: str, player_id: str) -> Rating:
        """A newcomer's, for a player with no rated game."""
        return (await self.of_each(stream_of(game), [player_id]))[0]

    async def of_each(self, stream_id: str, player_ids: Sequence[str]) -> list[Rating]:
        command = ("HMGET", self.results.key(stream_id, "ratings"), *player_ids)
        [stored] = await self.results.run(stream_id, command) if player_ids else [[]]
        return [Rating(*RATING.unpack(each)) if each else Rating() for each in stored]

    async def row(self, game: str, player_id: str) -> Row | None:
        if not (rating := await self.of(game, player_id)).games:
            return None
        stream_id, better = stream_of(game), f"({place('', rating.points)}"
        command = ("ZLEXCOUNT", self.results.key(stream_id, "leaderboard"), "-", better)
        [above] = await self.results.run(stream_id, command)
        return Row(player_id, above + 1, rating)

    async def leaderboard(self, game: str, most: int, after: str = "") -> tuple[list[Row], int]:
        """The rows below the `place` of another, and how many there are in all."""
        stream_id = stream_of(game)
        keys = (self.results.key(stream_id, part) for part in ("ratings", "leaderboard"))
        command: Command = ("EVAL", _PAGE, 2, *keys, f"({after}" if after else "-", most, _DIGITS)
        [(rows, players)] = await self.results.run(stream_id, command)
        return [
            Row(member[_DIGITS:].decode(), above + 1, Rating(*RATING.unpack(rating)))
            for member, above, rating in rows
            if rating
        ], players

    async def history(self, game: str, player_id: str, most: int, last: int | None = None) -> list[Point]:
        """Newest first, from the player's game number `last`."""
        games = (await self.of(game, player_id)).games
        if not (last := games if last is None else min(last, games)):
            return []
        first = max(last - most - 1, 0) // CHUNK * CHUNK + 1  # early enough for the oldest point's change
        fields = [chunk_field(player_id, number) for number in range(first, last + 1, CHUNK)]
        stream_id = stream_of(game)
        [chunks] = await self.results.run(
            stream_id, ("HMGET", self.results.key(stream_id, "history"), *fields)
        )
        points, before = [], FIRST
        for number, (seq, at, rating) in enumerate(POINT.iter_unpack(b"".join(filter(None, chunks))), first):
            points.append(Point(number, seq, at, rating, rating - before))
            before = rating
        return [point for point in reversed(points) if point.number <= last][:most]
