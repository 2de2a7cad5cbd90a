"""Streams whose events are pydantic models: all that a new kind needs besides its events and their fold."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

from facedown.store.names import shard_of
from facedown.store.node import unavailable
from facedown.store.requests import Request, request_id_reused
from facedown.store.streams import Outcome, State, Streams
from facedown.table.entries import Entry, Text
from facedown.table.refusals import BrokenLog, Refusal

Action = TypeVar("Action", bound=BaseModel)

ATTEMPTS = 30
NO_HASH = bytes(32)

# The stream is written anew, since XTRIM only flags the entries of a node and keeps their bytes.
_FORGET = """#!lua flags=allow-oom
local log, requests = unpack(KEYS)
local kept = redis.call('XRANGE', log, ARGV[1], '+')
if not kept[1] or kept[1][2][2] ~= ARGV[2] then return 0 end
redis.call('DEL', log, requests)
for _, entry in ipairs(kept) do redis.call('XADD', log, entry[1], unpack(entry[2])) end
return 1
"""


class Event(BaseModel):
    v: int
    seq: int
    at: int
    action: dict[str, JsonValue]
    request: str = ""
    restart: bool = False  # it starts the hash chain and the fold afresh, so earlier events can be erased


@dataclass(frozen=True)
class Folded(Generic[State]):
    """A stream up to one of its events. One with no events has no state."""

    state: State | None = None
    seq: int = 0
    hash: bytes = NO_HASH


class ModelStreams(Streams[State], Generic[State, Action]):
    """Streams of one kind, whose subclass gives `actions` and `apply`.

    Nothing is cached: a caller that reads often keeps a Folded, and passes it as `since`.
    """

    version: ClassVar[int] = 1  # raise it with any change to the actions that older code would misread
    actions: ClassVar[TypeAdapter[Any]]
    restarts: ClassVar[tuple[type[BaseModel], ...]] = ()  # the actions that give the whole state

    @abstractmethod
    def apply(self, state: State | None, action: Action, at: int) -> State:
        """The state after an action. The one given must be left as it is."""

    def text_of(self, action: Action) -> Text | None:
        """Words of the action to keep beside its event, where they can be erased. See `has_text`."""
        return None

    def fold(self, state: State | None, entry: Entry) -> State:
        return self.apply(state, *self.action_of(entry))

    def action_of(self, entry: Entry) -> tuple[Action, int]:
        """An entry's action and its time."""
        event = self._event(entry)
        try:
            return self.actions.validate_python(event.action), event.at
        except ValidationError:
            raise BrokenLog(entry.seq, "Its action cannot be read.") from None

    def request_key_of(self, entry: Entry) -> str:
        return self._event(entry).request.partition(".")[0]

    async def load(self, stream_id: str, since: Folded[State] | None = None) -> Folded[State]:
        """The stream at its head. A `since` that the stream lost in a failover is ignored."""
        folded = since or Folded()
        entries = self.entries(stream_id, folded.seq or 1)
        if folded.seq and not ((known := await anext(entries, None)) and known.hash == folded.hash):
            return await self.load(stream_id)
        async for entry in entries:
            if entry.hash != _link(folded.hash, entry.data) and not self._is_restart(entry):
                raise BrokenLog(entry.seq, "Its hash does not follow from the hash before it and its bytes.")
            folded = Folded(self.fold(folded.state, entry), entry.seq, entry.hash)
        return folded

    async def write(
        self,
        stream_id: str,
        decide: Callable[[State | None, int], Action | None],
        request: Request | None = None,
        since: Folded[State] | None = None,
    ) -> Folded[State]:
        """Append the action, if any, that `decide` gives for the state and the time. Gives the head.

        `decide` is asked again if another writer came first, and not at all for a request that is done.
        """
        for _ in range(ATTEMPTS):
            since = await self.load(stream_id, since)
            if request and (first := await self.find(stream_id, request.key)):
                if self._event(first).request != request.stored:
                    raise request_id_reused()
                return await self.load(stream_id, since)
            now = self.clock(stream_id).now()
            if (action := decide(since.state, now)) is None:
                return since
            entry = self._entry_after(since, action, now, request)
            state = self.fold(since.state, entry)
            key = request.key if request else ""
            outcome = await self.append(stream_id, entry, since.hash, now, key, self.scores(state))
            if outcome == Outcome.APPENDED:
                return Folded(state, entry.seq, entry.hash)
            if outcome == Outcome.DAMAGED:
                raise BrokenLog(entry.seq, "One of the stream's keys holds something else.")
        raise unavailable("too many are writing to the same stream")

    async def forget_before(self, stream_id: str, restart: Folded[State]) -> None:
        """Erase the events before one of `restarts`, and all request ids. Safe to do again."""
        keys = self.key(stream_id, "log"), self.key(stream_id, "requests")
        command = ("EVAL", _FORGET, len(keys), *keys, f"{restart.seq}-0", restart.hash.hex())
        await self.servers.run(shard_of(stream_id), command)

    def _is_restart(self, entry: Entry) -> bool:
        return self._event(entry).restart and entry.hash == _link(NO_HASH, entry.data)

    def _entry_after(self, head: Folded[State], action: Action, now: int, request: Request | None) -> Entry:
        plain, stored = action.model_dump(mode="json"), request.stored if request else ""
        restart = isinstance(action, self.restarts)
        event = Event(v=self.version, seq=head.seq + 1, at=now, action=plain, request=stored, restart=restart)
        data = event.model_dump_json(exclude_defaults=True).encode()
        entry = Entry(event.seq, data, _link(NO_HASH if restart else head.hash, data))
        return entry.with_text(text) if (text := self.text_of(action)) else entry

    def _event(self, entry: Entry) -> Event:
        try:
            event = Event.model_validate_json(entry.data)
        except ValidationError:
            raise BrokenLog(entry.seq, "It cannot be read.") from None
        if event.v > self.version:
            raise Refusal("NEWER_LOG", "This was written by a newer version of Facedown.")
        return event


def _link(before: bytes, data: bytes) -> bytes:
    return hashlib.sha256(before + data).digest()
