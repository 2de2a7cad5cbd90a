"""A worker's cache of tables, and the chores that keep it true: hints, deadlines and sweeps."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from facedown.log import indexes
from facedown.log.hints import hints
from facedown.log.host_keys import HostKeys
from facedown.log.names import is_table_id
from facedown.log.tables import Log
from facedown.settings import Settings
from facedown.table.events import Created, Entry
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.wire.errors import is_retryable
from facedown.worker import metrics
from facedown.worker.clocks import when_due
from facedown.worker.credentials import Request
from facedown.worker.room import Decide, Room, unknown_table
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

POLL = 0.25  # seconds between looks at every shard's deadlines
RESCUE = 150  # ms for which a deadline is left to the worker that set it
MOST_DUE = 50  # tables a shard, in one look
SWEEP = 2.0  # seconds; a missed hint is made good within twice this
OUT_OF_REACH = ("UNKNOWN_TABLE", "TABLE_HALTED")


class Rooms:
    def __init__(self, log: Log, keys: HostKeys, settings: Settings) -> None:
        self.log, self.keys = log, keys
        self.tasks = Tasks()
        self._settings = settings
        self._rooms: dict[str, Room] = {}
        self._alarms: dict[str, tuple[int, asyncio.TimerHandle]] = {}
        self._ticking: set[str] = set()
        self._poked: set[str] = set()
        self._stopped = False

    @contextmanager
    def enter(self, table_id: str) -> Iterator[Room]:
        """The table's room, which stays in the cache until the block ends."""
        room = self._admit(table_id)
        try:
            yield room
        finally:
            room.guests -= 1

    async def create(self, charter: Created, request: Request | None) -> Entry:
        with self.enter(charter.table) as room:
            first = await room.create(charter, request)
            self._set_alarm(room)
            return first

    async def write(self, table_id: str, decide: Decide, request: Request | None = None) -> Entry:
        room = self._admit(table_id)
        try:
            return await room.write(decide, request)
        finally:
            room.guests -= 1
            if room.table:
                self._set_alarm(room)

    def seat_watcher(self, room: Room, table: Table, watcher: Watcher) -> None:
        """Call within `room.present()`, with a watcher that has had every update so far."""
        if table.over:
            return watcher.end()
        if not room.audience.watchers:
            self.tasks.spawn(self._follow(room))
        room.audience.add(watcher, table)
        watcher.leave = lambda: self._unseat(room, watcher)
        return None

    async def run(self) -> None:
        try:
            await asyncio.gather(self._hear_hints(), self._poll_deadlines(), self._sweep())
        finally:
            self._stopped = True
            for _, alarm in self._alarms.values():
                alarm.cancel()

    def _admit(self, table_id: str) -> Room:
        room = self._rooms.get(table_id)
        if room is None:
            if not is_table_id(table_id):
                raise unknown_table()
            room = self._rooms[table_id] = Room(table_id, self.log, self.keys, self.tasks)
        room.guests += 1
        return room

    def _unseat(self, room: Room, watcher: Watcher) -> None:
        if watcher in room.audience.watchers:
            room.audience.watchers.remove(watcher)
            if not room.audience.watchers:
                self.tasks.spawn(self.log.follow(room.id, wanted=False))

    async def _follow(self, room: Room) -> None:
        with suppress(Refusal):  # a full Redis can still be read
            await self.log.follow(room.id, wanted=bool(room.audience.watchers))
        await self._refresh(room)

    async def _refresh(self, room: Room) -> None:
        self._poked.discard(room.id)
        async with room.present():
            pass

    async def _hear_hints(self) -> None:
        async for table_id in hints(self.log.servers, self.log.channel):
            if table_id in self._rooms and table_id not in self._poked:
                self._poked.add(table_id)
                self.tasks.spawn(self._refresh(self._rooms[table_id]))

    def _set_alarm(self, room: Room) -> None:
        """The worker that set a deadline acts on it in time. An alarm that rings early is set again."""
        table = room.table
        if table is None or table.over or table.seq != room.written or self._stopped:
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
        self._tick(table_id)

    def _tick(self, table_id: str) -> None:
        if table_id not in self._ticking:
            self._ticking.add(table_id)
            self.tasks.spawn(self._act_on_deadline(table_id))

    async def _act_on_deadline(self, table_id: str) -> None:
        try:
            await self.write(
                table_id, lambda table, now: when_due(table, now, self.log.clock(table_id).steady_since)
            )
        except Exception as error:
            if isinstance(error, Refusal) and (is_retryable(error) or error.reason in OUT_OF_REACH):
                raise
            with self.enter(table_id) as room:  # the rules give no move, and would not on another try
                room.halt(error)
        finally:
            self._ticking.discard(table_id)

    async def _poll_deadlines(self) -> None:
        while True:
            for _, table_id in await indexes.overdue(self.log.servers, RESCUE, MOST_DUE):
                self._tick(table_id)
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
                if head is not None and (room.table is None or room.table.hash.hex() != head):
                    self.tasks.spawn(self._follow(room))

    def _evict(self) -> None:
        unused = [room for room in self._rooms.values() if not room.guests and not room.audience.watchers]
        unused.sort(key=lambda room: room.touched, reverse=True)
        idle = time.monotonic() - self._settings.cache_seconds
        for place, room in enumerate(unused):
            spent = room.table is None or room.table.over
            if spent or room.touched < idle or place >= self._settings.cache_tables:
                del self._rooms[room.id]
                if alarm := self._alarms.pop(room.id, None):
                    alarm[1].cancel()
