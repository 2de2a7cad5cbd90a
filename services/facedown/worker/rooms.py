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
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.table_store.log import TableLog
from facedown.wire.errors import is_retryable
from facedown.worker import metrics
from facedown.worker.arrivals import Arrivals
from facedown.worker.cache_states import Ready
from facedown.worker.clocks import when_due
from facedown.worker.credentials import Caller
from facedown.worker.room import Decide, Room, unknown_table
from facedown.worker.scheduler import Scheduler
from facedown.worker.snapshots import SAVE_EVERY
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

POLL = 0.25  # seconds between looks at every shard's deadlines
TAKE_OVER_AFTER = 150  # ms for which a deadline is left to the worker that set it
MOST_DUE = 50  # tables a shard, in one look
SWEEP = 2.0  # seconds; a missed hint is made good within twice this
ENDED_KEPT = 60  # seconds for which a long table that has ended is kept after its last use
BOT_COST = 0.0002  # seconds that a bot's move takes once it is chosen
NO_TABLE = ("UNKNOWN_TABLE", "TABLE_HALTED")


class Rooms:
    def __init__(self, log: TableLog, keys: HostKeys, settings: Settings) -> None:
        self.log, self.keys = log, keys
        self.tasks, self.scheduler, self.arrivals = Tasks(), Scheduler(), Arrivals()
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
        """Any write but a move."""
        with self.enter(table_id) as room:
            try:
                async with room.behind_moves():
                    return await room.write(decide, request)
            finally:
                self._set_alarm(room)

    async def move(self, table_id: str, caller: Caller, decide: Decide, request: Request | None) -> Entry:
        """A seat's move goes straight to its table, one at a time."""
        room, token_hash = self._open(table_id), caller.token_hash
        try:
            if token_hash in room.movers or not room.knows_seat(token_hash):
                return await self._move_in_line(room, caller, decide, request)
            room.movers.add(token_hash)
            try:
                return await room.write(decide, request, is_urgent=True)
            finally:
                room.movers.remove(token_hash)
        finally:
            room.calls -= 1
            self._set_alarm(room)

    def knows_seat(self, table_id: str, token_hash: str) -> bool:
        return table_id in self._rooms and self._rooms[table_id].knows_seat(token_hash)

    async def _move_in_line(
        self, room: Room, caller: Caller, decide: Decide, request: Request | None
    ) -> Entry:
        """A seat's later moves wait for each other, and any other token waits like a reader."""
        if room.last_known and not caller.token_hash:
            caller.require(room.last_known, "seat")
        with self.arrivals.noted(room.id, caller.token_hash, self.log.clock(room.id).now()):
            if not room.knows_seat(caller.token_hash):
                async with room.present() as table:
                    has_seat = room.knows_seat(caller.token_hash)
                if not has_seat:
                    if first := await room.first_result(request):
                        return first
                    caller.require(table, "seat")
            async with self.scheduler.line(room.id, "moves", caller.token_hash):
                return await room.write(decide, request, is_urgent=True)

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
            loops = {"hints": self._hear_hints, "clocks": self._poll_deadlines, "cache": self._sweep}
            await asyncio.gather(*(self.tasks.keep_running(*each) for each in loops.items()))
        finally:
            self._stopped = True
            for _, alarm in self._alarms.values():
                alarm.cancel()

    def _open(self, table_id: str) -> Room:
        room = self._rooms.get(table_id)
        if room is None:
            if not is_table_id(table_id):
                raise unknown_table()
            room = self._rooms[table_id] = Room(table_id, self.log, self.keys, self.tasks, self.scheduler)
        room.calls += 1
        return room

    def _remove_watcher(self, room: Room, watcher: Watcher) -> None:
        if watcher in room.audience.watchers:
            room.audience.remove(watcher)
            if not room.audience.watchers:
                self.tasks.spawn(self.log.follow(room.id, wanted=False))

    async def _follow(self, room: Room) -> None:
        with suppress(Refusal):  # a full Redis can still be read
            await self.log.follow(room.id, wanted=bool(room.audience.watchers))
        await self._refresh(room)

    async def _refresh(self, room: Room) -> None:
        self._refreshing.discard(room.id)
        await room.refresh()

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
        room = self._open(table_id)
        try:
            await self._wait_to_act(room.last_known)
            await room.write(self._when_due)
        except Exception as error:
            if isinstance(error, Refusal) and error.reason == "GAME_NOT_INSTALLED":
                await self.log.put_off_if_unserved(table_id)
            if isinstance(error, Refusal) and (is_retryable(error) or error.reason in NO_TABLE):
                raise
            room.halt(error)  # the rules give no move, and would not on another try
        finally:
            room.calls -= 1
            self._acting.discard(table_id)
            self._set_alarm(room)

    async def _wait_to_act(self, table: Table | None) -> None:
        """Bots take turns with other slow work. A person's move may be among the requests yet to be read."""
        players = table.seating.players if table else {}
        player = players.get(table.due[1] or "") if table else None
        if player and not player.is_present_person:
            has_people = any(each.is_present_person for each in players.values())
            await self.scheduler.pace("bots" if has_people else "bots alone", BOT_COST)
        elif table is None or table.due[0] <= self.log.clock(table.id).now():
            await self.scheduler.let_backlog_pass(self._settings.grace_seconds / 4)

    def _when_due(self, table: Table, now: int) -> NewEvent | None:
        due, seat = table.due
        if seat and self.arrivals.came_by(table.id, table.seating.players[seat].token_hash, due):
            return None
        return when_due(table, now, self.log.clock(table.id).steady_since)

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
        now, lasts = time.monotonic(), self._settings.cache_seconds
        for place, room in enumerate(unused):
            table = room.cache.table if isinstance(room.cache, Ready) else None
            ended_for = min(lasts, ENDED_KEPT) if table and table.seq > SAVE_EVERY else 0
            kept_for = lasts if table and not table.over else ended_for
            if room.touched < now - kept_for or place >= self._settings.cache_tables:
                del self._rooms[room.id]
                if alarm := self._alarms.pop(room.id, None):
                    alarm[1].cancel()
