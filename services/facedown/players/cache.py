"""The folds of players' streams that a worker keeps."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from facedown.players.codes import is_player_id
from facedown.players.events import Action
from facedown.players.fold import State
from facedown.players.store import PlayerStreams
from facedown.store.model_streams import Folded
from facedown.store.requests import Request

MOST_CACHED = 20_000

Decide = Callable[[State | None, int], Action | None]


class Cached(NamedTuple):
    folded: Folded[State]
    read_at: float  # the stream had no later event at this time


class PlayerCache:
    """One player's reads and writes take turns, so that calls to one worker do not race each other."""

    def __init__(self, streams: PlayerStreams) -> None:
        self.streams = streams
        self._cached: OrderedDict[str, Cached] = OrderedDict()  # by `read_at`, near enough
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def read(self, player_id: str, max_age: float = 0) -> State | None:
        """As it was at most `max_age` seconds before the call. None if there is no such player."""
        oldest = time.monotonic() - max_age
        if not is_player_id(player_id):
            return None
        if cached := self._read_since(player_id, oldest):
            return cached.folded.state
        async with self._lock(player_id):
            if cached := self._read_since(player_id, oldest):
                return cached.folded.state
            began = time.monotonic()
            return self._keep(player_id, await self.streams.load(player_id, self._known(player_id)), began)

    async def write(self, player_id: str, decide: Decide, request: Request | None = None) -> State | None:
        """As ModelStreams.write."""
        async with self._lock(player_id):
            began = time.monotonic()
            head = await self.streams.write(player_id, decide, request, self._known(player_id))
            return self._keep(player_id, head, began)

    def drop_older_than(self, seconds: float) -> None:
        while self._cached and next(iter(self._cached.values())).read_at < time.monotonic() - seconds:
            self._cached.popitem(last=False)

    def _lock(self, player_id: str) -> asyncio.Lock:
        return self._locks.setdefault(player_id, asyncio.Lock())

    def _read_since(self, player_id: str, oldest: float) -> Cached | None:
        cached = self._cached.get(player_id)
        return cached if cached and cached.read_at > oldest else None

    def _known(self, player_id: str) -> Folded[State] | None:
        return cached.folded if (cached := self._cached.get(player_id)) else None

    def _keep(self, player_id: str, head: Folded[State], read_at: float) -> State | None:
        self._cached.pop(player_id, None)
        if head.state:
            self._cached[player_id] = Cached(head, read_at)
        if len(self._cached) > MOST_CACHED:
            self._cached.popitem(last=False)
        return head.state
