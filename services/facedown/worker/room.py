"""One table in a worker: a cache of its fold, and the only way to write to its log."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeAlias

import structlog

from facedown.store.host_keys import HostKeys
from facedown.store.node import unavailable
from facedown.store.requests import Request, request_id_reused
from facedown.store.streams import Outcome
from facedown.table import fold
from facedown.table.events import Created, Entry, decode
from facedown.table.new_events import NewEvent
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import OWNER, Table
from facedown.table_store.log import TableLog
from facedown.worker import metrics
from facedown.worker.audience import Audience
from facedown.worker.cache_states import CacheState, Changing, Halted, Ready, Spoiled, Unloaded
from facedown.worker.folding import paced_entries
from facedown.worker.scheduler import CLIENT, Scheduler
from facedown.worker.snapshots import SAVE_EVERY, Snapshots
from facedown.worker.tasks import Tasks

# What to do at a table as it stands, given the time. It changes nothing, and may be asked more than once.
Decide: TypeAlias = Callable[[Table, int], NewEvent | None]

ATTEMPTS = 30
# Events that a fold takes without giving way: all that a lost race can cost a move, and a new table's few.
CATCH_UP, SHORT_LOG = SAVE_EVERY + 64, 16
CALL_COST = 0.0001  # seconds
ERASURE_SETTLES = 30  # seconds from the start of an erasure until no reader of the log can meet its texts

logger = structlog.get_logger()


def unknown_table() -> Refusal:
    return Refusal("UNKNOWN_TABLE", "There is no table with that id.")


class Room:
    def __init__(
        self, table_id: str, log: TableLog, keys: HostKeys, tasks: Tasks, scheduler: Scheduler
    ) -> None:
        self.id = table_id
        self.cache: CacheState = Unloaded()
        self.last_known: Table | None = None  # may be stale or half changed: only for choosing a queue
        self.snapshots = Snapshots(table_id, log, keys.pepper, tasks)
        self.audience = Audience(scheduler, tasks)
        self.calls = 0  # that are using the room, which keeps it in memory
        self.touched = time.monotonic()
        self.written = 0  # the number of the last event that this worker appended
        self.movers: set[str] = set()  # the hashes of the tokens whose move went straight to the table
        self._log, self._keys, self._tasks, self._scheduler = log, keys, tasks, scheduler
        self._lock = asyncio.Lock()
        self._others = 0  # calls that are in line behind the moves
        self._loaded = time.monotonic()  # no fold in the cache is older
        self._catch_ups_begun = self._last_catch_up = 0  # the second is the number of the last to finish

    @asynccontextmanager
    async def present(self) -> AsyncIterator[Table]:
        """The table with every acknowledged event. It does not change inside the block."""
        begun = self._catch_ups_begun
        async with self.behind_moves(), self._lock:
            # Calls that queue up share one read of the log, as long as it began after they did.
            if isinstance(self.cache, Ready) and self._last_catch_up > begun:
                yield self.cache.table
            else:
                yield await self._catch_up()

    @asynccontextmanager
    async def behind_moves(self) -> AsyncIterator[None]:
        """Lets one call at a time take the table, client by client, so that a move never waits for more."""
        scheduler, self._others = self._scheduler, self._others + 1
        try:
            async with scheduler.line(self.id, CLIENT.get()):
                if self._others > 1:
                    await scheduler.pace(cost=CALL_COST)
                async with scheduler.line(self.id):
                    yield
        finally:
            self._others -= 1

    async def refresh(self) -> None:
        """Fold what other workers have appended, and show it. It is as urgent as the move that it shows."""
        async with self._lock:
            await self._catch_up()

    def knows_seat(self, token_hash: str) -> bool:
        return self.last_known is not None and self.last_known.holder(token_hash) not in (None, OWNER)

    async def create(self, created: Created, request: Request | None) -> Entry:
        """Start the log. If it is there already, this same request must have started it."""
        async with self._lock:
            for _ in range(ATTEMPTS):
                outcome = await self._append(Table(created), NewEvent("owner", created), request, self._now())
                if isinstance(outcome, Entry):
                    return outcome
                if first := await self.first_result(request):
                    return first
            raise unavailable("its clock is unsteady")

    async def write(self, decide: Decide, request: Request | None = None, is_urgent: bool = False) -> Entry:
        """Append what is decided, durably. If nothing is, the entry stands for the head.

        A stale cache may accept a write, since the append compares the head. Only a fresh one may refuse it.
        """
        await self._lock.acquire()  # `async with` costs two more coroutines a move
        is_urgent = is_urgent and isinstance(self.cache, Ready)  # a load must not give way to its own move
        self._scheduler.moves += is_urgent
        try:
            if is_urgent and (next_batch := self._log.next_batch(self.id)):
                await next_batch  # with the lock, so that the clock cannot overtake a move that came in time
            table = self.cache.table if isinstance(self.cache, Ready) else await self._catch_up()
            is_fresh = False
            for _ in range(ATTEMPTS):
                now = self._now()
                try:
                    new = decide(table, now)
                    outcome = await self._append(table, new, request, now) if new else None
                except Refusal:
                    if is_fresh or not isinstance(self.cache, Ready):
                        raise
                else:
                    if isinstance(outcome, Entry):
                        return outcome
                    if outcome is None and is_fresh:
                        return Entry(table.seq, b"", table.hash)
                table, is_fresh = await self._catch_up(), True
                if first := await self.first_result(request):
                    return first
            raise unavailable("the table is too busy")
        finally:
            self._scheduler.moves -= is_urgent
            self._lock.release()

    async def first_result(self, request: Request | None) -> Entry | None:
        """The entry that an earlier try of this request made."""
        entry = await self._log.find(self.id, request.key) if request else None
        if request and entry and decode(entry).request != request.stored:
            raise request_id_reused()
        return entry

    def halt(self, error: Exception) -> Refusal:
        """Stop serving this table, and no other. The fault may name a card: only its place is logged."""
        refusal = Refusal("TABLE_HALTED", "This table is halted: its log cannot be folded. Tell the host.")
        self.cache, self.last_known = Halted(refusal), None
        self.snapshots.forget()
        self.audience.dismiss(refusal)
        metrics.HALTS.inc()
        seq = error.seq if isinstance(error, BrokenLog) else None
        logger.error("table halted", table=self.id, seq=seq, exc_info=error)
        self._tasks.spawn(self._log.mark_halted(self.id))
        return refusal

    def _now(self) -> int:
        return self._log.clock(self.id).now()

    def _publish(self, table: Table, change: fold.Change) -> None:
        """Call for every durable event that is folded."""
        if change.event.action.type == "erased":
            self.snapshots.forget()  # they hold what has been erased
        self.audience.show(table, change)

    def _end_change(self) -> None:
        if isinstance(self.cache, Changing):
            self.cache = Spoiled()

    async def _append(
        self, table: Table, new: NewEvent, request: Request | None, now: int
    ) -> Entry | Outcome:
        before, state = table.hash, table.state if table.seq else None
        try:
            change = fold.write(table, new, now, request.stored if request else None)
        except Refusal:
            raise
        except Exception as error:
            raise self.halt(error) from None
        entry, self.cache = change.entry, Changing()
        try:
            if change.needs_signature:
                table.signature = await self._keys.sign(
                    table.created.host_key, self.id, entry.seq, entry.hash, table.close_reason == "admin"
                )
                entry = entry._replace(signature=table.signature)
            key = request.key if request else ""
            outcome = await self._log.append(self.id, entry, before, now, key, table.index_changes(state))
            if outcome == Outcome.DAMAGED:
                raise self.halt(BrokenLog(entry.seq, "One of the table's keys holds something else."))
            if outcome != Outcome.APPENDED:
                metrics.CONFLICTS.inc(outcome == Outcome.CONFLICT)
                return Outcome(outcome)
            self.cache, self.written, self.touched = Ready(table), entry.seq, time.monotonic()
            self.last_known = table
        finally:
            self._end_change()
        if new.action.type == "moved":
            metrics.moves(table.created.game, new.cause).inc()
        try:
            self._publish(table, change)
            self.audience.check(table)
            self.snapshots.after_append(table)
        except Exception as error:
            self.halt(error)  # the event is in the log, so its writer is still told so
        return entry

    async def _catch_up(self) -> Table:
        """Fold all that the log has and the cache lacks."""
        if isinstance(self.cache, Halted):
            raise self.cache.refusal
        cached = self.cache.table if isinstance(self.cache, Ready) else None
        place = await self._log.place_of(self.id) if cached and cached.over else "redis"
        may_have_texts = cached and cached.over and cached.version > 1
        if place == "expired" or (may_have_texts and await self._may_hold_erased_texts()):
            cached, self._loaded = None, time.monotonic()
            self.cache = Unloaded()
            self.snapshots.forget()
        is_final = cached and place == "archive"
        self.cache = Changing()
        self._catch_ups_begun += 1
        try:
            table = cached if is_final else await self._fold_to_head(cached or await self._starting_point())
            self.cache, self.last_known = Ready(table) if table else Unloaded(), table
        except Refusal as refusal:
            if refusal.reason in ("NEWER_LOG", "GAME_NOT_INSTALLED"):
                self.audience.dismiss(refusal)
            raise
        except Exception as error:
            raise self.halt(error) from None
        finally:
            self._end_change()
        self.audience.check(table)
        if table is None:
            raise unknown_table()
        self.touched, self._last_catch_up = time.monotonic(), self._catch_ups_begun
        self.snapshots.after_load(table, was_refolded=table is not cached)
        return table

    async def _may_hold_erased_texts(self) -> bool:
        """Of a table that has ended, where an erasure leaves no event."""
        return await self._log.erased_within(self.id, time.monotonic() - self._loaded + ERASURE_SETTLES)

    async def _starting_point(self) -> Table | None:
        # A stored checkpoint may be past events that the watchers have yet to be shown.
        return self.snapshots.snapshot() or (
            None if self.audience.watchers else await self.snapshots.checkpoint()
        )

    async def _fold_to_head(self, table: Table | None) -> Table | None:
        """None if there is no such log."""
        if table:
            if await self._fold_on(table, CATCH_UP):
                return table
            metrics.ROLLBACKS.inc()
            logger.warning("the log no longer holds what was folded", table=self.id, seq=table.seq)
            self.snapshots.forget()
        first = await self._log.read(self.id, 1, 1)
        if not first:
            return None
        table = fold.table_of(first[0])
        self._publish(table, fold.read(table, first[0]))
        return table if await self._fold_on(table, CATCH_UP if self.last_known else SHORT_LOG) else None

    async def _fold_on(self, table: Table, at_once: int) -> bool:
        """Fold the events after the table's last. False if the log does not hold that one."""
        found = False
        async for entry in paced_entries(
            self._log, self._scheduler, self.id, table.seq, at_once, account=self.id
        ):
            if found:
                self._publish(table, fold.read(table, entry))
            elif entry.hash == table.hash:
                found = True
            else:
                break
        return found
