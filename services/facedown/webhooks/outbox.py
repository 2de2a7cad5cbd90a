"""What Redis holds for each receiver: how far it has been told, and the messages that it has yet to take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from facedown.store.indexes import Scored
from facedown.store.names import HOST, key
from facedown.store.node import Command, as_dict
from facedown.store.servers import Servers
from facedown.webhooks.messages import Message

RECEIVERS = key(HOST, "webhook-receivers")
PARTS = ("state", "messages", "due", "failed", "given-up", "told")
MOST_GIVEN_UP = 10_000  # past which the oldest are deleted

_KEYS = "local state, messages, due, failed, given_up, told = unpack(KEYS)"

_SERVE = """#!lua
local time = redis.call('TIME')
redis.call('HSET', KEYS[1], unpack(ARGV))
redis.call('HSETNX', KEYS[1], 'since', time[1] * 1000 + math.floor(time[2] / 1000))
"""

# Moves a cursor and queues its messages in one step, unless another process has moved it.
_ADD = f"""#!lua
{_KEYS}
local cursor, old, new, now, once = unpack(ARGV, 1, 5)
if redis.call('EXISTS', state) == 0 then return 0 end
if cursor ~= '' then
  if (redis.call('HGET', state, cursor) or '') ~= old then return 0 end
  redis.call('HSET', state, cursor, new)
end
for i = 6, #ARGV, 2 do
  local is_new = once == '0' or redis.call('SADD', told, ARGV[i]) == 1
  if is_new and redis.call('HSETNX', messages, ARGV[i], ARGV[i + 1]) == 1 then
    redis.call('ZADD', due, now, ARGV[i])
  end
end
return 1
"""

# A claim only puts a message off, so one whose sender dies comes up again by itself.
_CLAIM = f"""#!lua flags=allow-oom
{_KEYS}
local claimed = {{}}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', due, '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])) do
  local message = redis.call('HGET', messages, id)
  if message then redis.call('ZADD', due, ARGV[2], id) else redis.call('ZREM', due, id) end
  if message then table.insert(claimed, message) end
end
return claimed
"""

_DELIVERED = f"""#!lua flags=allow-oom
{_KEYS}
if redis.call('HDEL', messages, ARGV[1]) == 1 then redis.call('HSET', state, 'delivered', ARGV[2]) end
for _, index in ipairs({{due, failed, given_up}}) do redis.call('ZREM', index, ARGV[1]) end
"""

# Stores a message that has not been delivered meanwhile, and lists it. Gives the number that it deleted.
_KEEP = f"""#!lua flags=allow-oom
{_KEYS}
local id, message, at, attempts, next_try, most = unpack(ARGV)
if redis.call('HEXISTS', messages, id) == 0 then return 0 end
redis.call('HSET', messages, id, message)
if attempts ~= '0' then redis.call('ZADD', failed, at, id) end
if next_try ~= '' then
  redis.call('ZADD', due, next_try, id)
  return 0
end
redis.call('ZREM', due, id)
redis.call('ZADD', given_up, at, id)
if redis.call('ZCARD', given_up) <= tonumber(most) then return 0 end
local oldest = redis.call('ZPOPMIN', given_up)[1]
redis.call('HDEL', messages, oldest)
redis.call('ZREM', failed, oldest)
return 1
"""

_RESEND = f"""#!lua
{_KEYS}
local ids = ARGV[2] == '' and redis.call('ZRANGE', failed, 0, -1)
  or redis.call('ZSCORE', failed, ARGV[2]) and {{ARGV[2]}} or {{}}
for _, id in ipairs(ids) do
  redis.call('ZADD', due, ARGV[1], id)
  redis.call('ZREM', given_up, id)
end
return #ids
"""


class State(BaseModel, extra="allow"):
    """Besides these fields, it has a cursor for each source of messages."""

    name: str
    origin: str
    events: str  # with spaces between
    since: int  # when it was first served; it is told of nothing earlier
    served: int  # when the jobs last said that they serve it
    delivered: int = 0

    def cursor(self, source: str) -> str:
        return str((self.model_extra or {}).get(f"cursor {source}", ""))


class Step(NamedTuple):
    """A source's cursor, before and after some messages."""

    source: str
    old: str
    new: str


class Counts(NamedTuple):
    waiting: int
    failed: int
    given_up: int


class Outbox:
    """All of a receiver's keys share the host's slot, so each step is atomic."""

    def __init__(self, servers: Servers, receiver_id: str) -> None:
        self.id, self._servers = receiver_id, servers
        self._keys = {part: key(HOST, f"webhook:{receiver_id}:{part}") for part in PARTS}

    def now(self) -> int:
        return self._servers.node(HOST).clock.now()

    async def state(self) -> State | None:
        [stored] = await self._run(("HGETALL", self._keys["state"]))
        fields = {name.decode(): value.decode() for name, value in as_dict(stored).items()}
        return State.model_validate(fields) if fields else None

    async def serve(self, name: str, origin: str, events: Sequence[str]) -> None:
        """Make the outbox, or note that it is still served."""
        fields = "served", self.now(), "name", name, "origin", origin, "events", " ".join(events)
        await self._run(("SADD", RECEIVERS, self.id), ("EVAL", _SERVE, 1, self._keys["state"], *fields))

    async def forget(self) -> None:
        await self._run(("DEL", *self._keys.values()), ("SREM", RECEIVERS, self.id))

    async def counts(self) -> Counts:
        return Counts(
            *await self._run(*(("ZCARD", self._keys[part]) for part in ("due", "failed", "given-up")))
        )

    async def add(self, messages: Sequence[Message], step: Step | None = None, once: bool = False) -> bool:
        """False if the cursor had moved. With `once`, an id that was ever added so is passed over."""
        cursor = (f"cursor {step.source}", step.old, step.new) if step else ("", "", "")
        pairs = (part for each in messages for part in (each.id, each.model_dump_json()))
        return bool(await self._script(_ADD, *cursor, self.now(), int(once), *pairs))

    async def claim(self, most: int, lasts: int) -> list[bytes]:
        """Messages that are due, as stored. No other process gets them for `lasts` ms."""
        command = ("ZCOUNT", self._keys["due"], "-inf", self.now())
        [due] = await self._servers.run(HOST, command, confirm=False)
        return list(await self._script(_CLAIM, self.now(), self.now() + lasts, most)) if due else []

    async def note_delivery(self, message: Message) -> None:
        await self._script(_DELIVERED, message.id, self.now())

    async def keep(self, message: Message, next_try: int) -> bool:
        """True if the oldest message that was given up has been deleted to make room."""
        listing = message.at, message.attempts, "" if message.is_given_up else next_try, MOST_GIVEN_UP
        return bool(await self._script(_KEEP, message.id, message.model_dump_json(), *listing))

    async def resend(self, message_id: str) -> int:
        """One failed message, or with no id all. Gives their number."""
        return int(await self._script(_RESEND, self.now(), message_id))

    async def failed(self, most: int, before: Scored | None) -> list[Scored]:
        """At least `most` below `before`, if there are so many."""
        failed, top = self._keys["failed"], before[0] if before else "+inf"
        [tied] = await self._run(("ZCOUNT", failed, top, top))
        [found] = await self._run(
            ("ZREVRANGEBYSCORE", failed, top, "-inf", "WITHSCORES", "LIMIT", 0, most + tied)
        )
        return [(int(at), each.decode()) for each, at in zip(found[::2], found[1::2], strict=True)]

    async def get(self, ids: Sequence[str]) -> list[tuple[Message, int]]:
        """Those that are still held, each with the time of its next try, or 0."""
        reads = ("HMGET", self._keys["messages"], *ids), ("ZMSCORE", self._keys["due"], *ids)
        stored, times = await self._run(*reads) if ids else ([], [])
        return [
            (Message.model_validate_json(each), int(at or 0))
            for each, at in zip(stored, times, strict=True)
            if each
        ]

    async def message_ids(self) -> list[str]:
        [ids] = await self._run(("HKEYS", self._keys["messages"]))
        return sorted(each.decode() for each in ids)

    async def put(self, state: State, messages: Sequence[Message]) -> None:
        """From a backup. The messages are not listed until `keep` is called for each."""
        for message in messages:
            await self._run(("HSET", self._keys["messages"], message.id, message.model_dump_json()))
        fields = (part for pair in state.model_dump().items() for part in pair)
        await self._run(("SADD", RECEIVERS, self.id), ("HSET", self._keys["state"], *fields))

    async def _script(self, script: str, *arguments: str | int) -> Any:
        [reply] = await self._run(("EVAL", script, len(PARTS), *self._keys.values(), *arguments))
        return reply

    async def _run(self, *commands: Command) -> list[Any]:
        return await self._servers.run(HOST, *commands)


async def all_outboxes(servers: Servers) -> list[Outbox]:
    [ids] = await servers.run(HOST, ("SMEMBERS", RECEIVERS), confirm=False)
    return [Outbox(servers, each.decode()) for each in ids]
