"""A worker's cache of tables, and the tasks that keep it current: hints, deadlines and sweeps."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from facedown.settings import Settings
from facedown.store import indexes
from facedown.store.hints import hints
from facedown.store.host_keys import HostKeys
from facedown.store.requests import Request
from facedown.table.events import Created, Entry, is_table_id
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.table_store.log import TableLog
from facedown.wire.errors import is_retryable
from facedown.worker import metrics
from facedown.worker.cache_states import Ready
from facedown.worker.clocks import when_due
from facedown.worker.room import Decide, Room, unknown_table
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

POLL = 0.25  # seconds between looks at every shard's deadlines
TAKE_OVER_AFTER = 150  # ms for which a deadline is left to the worker that set it
MOST_DUE = 50  # tables a shard, in one look
SWEEP = 2.0  # seconds; a missed hint is made good within twice this
NO_TABLE = ("UNKNOWN_TABLE", "TABLE_HALTED")


class Rooms:
    def __init__(self, log: TableLog, keys: HostKeys, settings: Settings) -> None:
        self.log, self.keys = log, keys
        self.tasks = Tasks()
        self._settings = settings
        self._rooms: dict[str, Room] = {}
        self._alarms: dict[str, tuple[int, asyncio.TimerHandle]] = {}
        self._acting: set[str] = set()
        self._refreshing: set[str] = set()
        self._stopped = False

    @contextmanager
    def enter(self, table_id: str) -> Iterator[Room]:
        """The table's room, which stays in the cache until the block ends."""
        room = self._open(table_id)
        try:
            yield room
        finally:
            room.calls -= 1

    async def create(self, created: Created, request: Request | None) -> Entry:
        with self.enter(created.table) as room:
            first = await room.create(created, request)
            self._set_alarm(room)
            return first

    async def write(self, table_id: str, decide: Decide, request: Request | None = None) -> Entry:
        room = self._open(table_id)
        try:
            return await room.write(decide, request)
        finally:
            room.calls -= 1
            self._set_alarm(room)

    def add_watcher(self, room: Room, table: Table, watcher: Watcher) -> None:
        """Call within `room.present()`, with a watcher that has had every update so far."""
        if table.over:
            return watcher.end()
        if not room.audience.watchers:
            self.tasks.spawn(self._follow(room))
        room.audience.add(watcher, table)
        watcher.leave = lambda: self._remove_watcher(room, watcher)
        return None

    async def run(self) -> None:
        try:
            await asyncio.gather(self._hear_hints(), self._poll_deadlines(), self._sweep())
        finally:
            self._stopped = True
            for _, alarm in self._alarms.values():
                alarm.cancel()

    def _open(self, table_id: str) -> Room:
        room = self._rooms.get(table_id)
        if room is None:
            if not is_table_id(table_id):
                raise unknown_table()
            room = self._rooms[table_id] = Room(table_id, self.log, self.keys, self.tasks)
        room.calls += 1
        return room

    def _remove_watcher(self, room: Room, watcher: Watcher) -> None:
        if watcher in room.audience.watchers:
            room.audience.watchers.remove(watcher)
            if not room.audience.watchers:
                self.tasks.spawn(self.log.follow(room.id, wanted=False))

    async def _follow(self, room: Room) -> None:
        with suppress(Refusal):  # a full Redis can still be read
            await self.log.follow(room.id, wanted=bool(room.audience.watchers))
        await self._refresh(room)

    async def _refresh(self, room: Room) -> None:
        self._refreshing.discard(room.id)
        async with room.present():
            pass

    async def _hear_hints(self) -> None:
        async for table_id in hints(self.log.servers, self.log.channel):
            if table_id in self._rooms and table_id not in self._refreshing:
                self._refreshing.add(table_id)
                self.tasks.spawn(self._refresh(self._rooms[table_id]))

    def _set_alarm(self, room: Room) -> None:
        """The worker that set a deadline keeps a timer for it. One that rings too early is set again."""
        if self._stopped or not isinstance(room.cache, Ready):
            return
        table = room.cache.table
        if table.over or table.seq != room.written:
            return
        due = table.due[0]
        if alarm := self._alarms.get(room.id):
            if alarm[0] <= due:
                return
            alarm[1].cancel()
        delay = (due + 1 - self.log.clock(room.id).now()) / 1000
        self._alarms[room.id] = due, asyncio.get_running_loop().call_later(max(delay, 0), self._ring, room.id)

    def _ring(self, table_id: str) -> None:
        del self._alarms[table_id]
        self._start_acting(table_id)

    def _start_acting(self, table_id: str) -> None:
        if table_id not in self._acting:
            self._acting.add(table_id)
            self.tasks.spawn(self._act_on_deadline(table_id))

    async def _act_on_deadline(self, table_id: str) -> None:
        try:
            await self.write(
                table_id, lambda table, now: when_due(table, now, self.log.clock(table_id).steady_since)
            )
        except Exception as error:
            if isinstance(error, Refusal) and error.reason == "GAME_NOT_INSTALLED":
                await self.log.put_off_if_unserved(table_id)
            if isinstance(error, Refusal) and (is_retryable(error) or error.reason in NO_TABLE):
                raise
            with self.enter(table_id) as room:  # the rules give no move, and would not on another try
                room.halt(error)
        finally:
            self._acting.discard(table_id)

    async def _poll_deadlines(self) -> None:
        while True:
            for _, table_id in await indexes.overdue(
                self.log.servers, "deadlines", TAKE_OVER_AFTER, MOST_DUE
            ):
                self._start_acting(table_id)
            await asyncio.sleep(POLL)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP)
            self._evict()
            metrics.TABLES.set(len(self._rooms))
            quiet = time.monotonic() - SWEEP
            watched = [
                room for room in self._rooms.values() if room.audience.watchers and room.touched < quiet
            ]
            heads = await self.log.heads([room.id for room in watched])
            for room, head in zip(watched, heads, strict=True):
                if head is not None and not (
                    isinstance(room.cache, Ready) and room.cache.table.hash.hex() == head
                ):
                    self.tasks.spawn(self._follow(room))

    def _evict(self) -> None:
        unused = [room for room in self._rooms.values() if not room.calls and not room.audience.watchers]
        unused.sort(key=lambda room: room.touched, reverse=True)
        idle = time.monotonic() - self._settings.cache_seconds
        for place, room in enumerate(unused):
            spent = not isinstance(room.cache, Ready) or room.cache.table.over
            if spent or room.touched < idle or place >= self._settings.cache_tables:
                del self._rooms[room.id]
                if alarm := self._alarms.pop(room.id, None):
                    alarm[1].cancel()
