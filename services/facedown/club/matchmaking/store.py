"""The queues in Redis. They share one slot, so that each change to them is one atomic step.

A player has at most one place or one engagement. An engagement is the last match or tournament for which
the player was chosen. It stays after that has ended, so whoever replaces it first judges whether it has.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from facedown.club.matchmaking.places import ENGAGEMENT, Engagement, InTournament, Match, Place
from facedown.store.names import HOST, key
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

LEASE = 5000  # ms for which a place outlives its worker
ENGAGEMENT_LASTS = 7 * 86_400_000  # ms
MOST_PLACES = 5000
KEYS = [key(HOST, name) for name in ("match-places", "match-leases", "engagements", "engagement-ends")]

_START = """#!lua
local places, leases, engagements, ends = unpack(KEYS)
local now = table.remove(ARGV, 1)
local function drop(hash, expiries, player)
  redis.call('HDEL', hash, player)
  redis.call('ZREM', expiries, player)
end
local function expire(hash, expiries, most)
  for _, player in ipairs(redis.call('ZRANGEBYSCORE', expiries, '-inf', now, 'LIMIT', 0, most)) do
    drop(hash, expiries, player)
  end
end
local function holds(hash, player, value) return (redis.call('HGET', hash, player) or '') == value end
local function engage(player, engagement, ends_at)
  drop(places, leases, player)
  redis.call('HSET', engagements, player, engagement)
  redis.call('ZADD', ends, ends_at, player)
end
"""
_FIND = """
expire(places, leases, -1)
expire(engagements, ends, 100)
return {redis.call('HGET', places, ARGV[1]), redis.call('HGET', engagements, ARGV[1])}
"""
_ENTER = """
local player, ended, place, lease, most = unpack(ARGV)
if not holds(engagements, player, ended) then return 0 end
if holds(places, player, '') and redis.call('HLEN', places) >= tonumber(most) then return -1 end
drop(engagements, ends, player)
redis.call('HSET', places, player, place)
redis.call('ZADD', leases, now + lease, player)
return 1
"""
_LEAVE = """
local place = redis.call('HGET', places, ARGV[1])
if place and cjson.decode(place).stream == ARGV[2] then drop(places, leases, ARGV[1]) end
"""
_RENEW = "for i = 2, #ARGV do redis.call('ZADD', leases, 'XX', now + ARGV[1], ARGV[i]) end"
_PLACES = "expire(places, leases, -1) return redis.call('HVALS', places)"
_CLAIM = """
for i = 3, #ARGV, 2 do if not holds(places, ARGV[i], ARGV[i + 1]) then return 0 end end
for i = 3, #ARGV, 2 do engage(ARGV[i], ARGV[1], now + ARGV[2]) end
return 1
"""
_FORGET = "drop(places, leases, ARGV[1]) drop(engagements, ends, ARGV[1])"
_ENGAGE = """
local lost = {}
for i = 3, #ARGV, 2 do
  if holds(engagements, ARGV[i], ARGV[i + 1]) then engage(ARGV[i], ARGV[1], now + ARGV[2])
  else table.insert(lost, ARGV[i]) end
end
return lost
"""


class Stored(NamedTuple):
    """An engagement, with the bytes by which it is replaced. Those of none are empty."""

    engagement: Engagement | None
    data: bytes


class Queues:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers
        self._parsed: dict[bytes, Place] = {}

    def now(self) -> int:
        return self._servers.node(HOST).clock.now()

    async def find(self, player: str) -> tuple[Place | None, Stored]:
        place, engagement = await self._run(_FIND, player)
        return Place.model_validate_json(place) if place else None, _stored(engagement)

    async def enter(self, place: Place, ended: Stored) -> bool:
        """It replaces any other place of the player. False if `ended` is no longer its engagement."""
        entered = await self._run(
            _ENTER, place.player, ended.data, place.model_dump_json(), LEASE, MOST_PLACES, confirm=False
        )
        if entered < 0:
            raise Refusal("LIMIT_REACHED", f"{MOST_PLACES:,} players are waiting already. Try again shortly.")
        return bool(entered)

    async def leave(self, place: Place) -> None:
        """Drop the player's place, unless another stream has taken it over."""
        await self._run(_LEAVE, place.player, place.stream, confirm=False)

    async def renew(self, players: Collection[str]) -> None:
        """Keep these players' places for another LEASE."""
        await self._run(_RENEW, LEASE, *players, confirm=False)

    async def places(self) -> list[Place]:
        """Of every queue."""
        stored, known = await self._run(_PLACES, confirm=False), self._parsed
        self._parsed = {data: known.get(data) or Place.model_validate_json(data) for data in stored}
        return list(self._parsed.values())

    async def claim(self, group: Sequence[Place], match: Match) -> bool:
        """Turn all of these places into the match, or none if any has changed."""
        held = (part for place in group for part in (place.player, place.model_dump_json()))
        return bool(await self._run(_CLAIM, match.model_dump_json(), ENGAGEMENT_LASTS, *held))

    async def engagements(self, players: Sequence[str]) -> dict[str, Stored]:
        [found] = await self._servers.run(HOST, ("HMGET", KEYS[2], *players)) if players else [[]]
        return dict(zip(players, map(_stored, found), strict=True))

    async def engage(self, ended: Mapping[str, Stored], engagement: InTournament) -> list[str]:
        """Take these players out of the queues. Gives those whose engagement has changed meanwhile."""
        held = (part for player, stored in ended.items() for part in (player, stored.data))
        lost = await self._run(_ENGAGE, engagement.model_dump_json(), ENGAGEMENT_LASTS, *held)
        return [player.decode() for player in lost]

    async def forget(self, player: str) -> None:
        await self._run(_FORGET, player)

    async def _run(self, script: str, *arguments: str | int | bytes, confirm: bool = True) -> Any:
        command = ("EVAL", _START + script, len(KEYS), *KEYS, self.now(), *arguments)
        return (await self._servers.run(HOST, command, confirm=confirm))[0]


def _stored(data: bytes | None) -> Stored:
    return Stored(ENGAGEMENT.validate_json(data) if data else None, data or b"")
