"""One table in a worker: a cache of its fold, and the only way to write to its log."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeAlias

import structlog

from facedown.log.host_keys import HostKeys
from facedown.log.indexes import mark_halted
from facedown.log.node import unavailable
from facedown.log.tables import Log, Outcome
from facedown.table import checkpoints, fold
from facedown.table.deeds import Deed
from facedown.table.events import Created, Entry, decode
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Table
from facedown.worker import metrics
from facedown.worker.audience import Audience
from facedown.worker.credentials import Request
from facedown.worker.tasks import Tasks

# What to do at a table as it stands, given the time. It changes nothing, and may be asked more than once.
Decide: TypeAlias = Callable[[Table, int], Deed | None]

ATTEMPTS = 30
SAVE_EVERY = 256  # events between the checkpoints that a lost race goes back to
STORE_EVERY = 1024  # events between the checkpoints that other workers load from

logger = structlog.get_logger()


def unknown_table() -> Refusal:
    return Refusal("UNKNOWN_TABLE", "There is no table with that id.")


class Room:
    """Outside the lock, `table` holds only durable events. It may be behind the log, or None."""

    def __init__(self, table_id: str, log: Log, keys: HostKeys, tasks: Tasks) -> None:
        self.id = table_id
        self.table: Table | None = None
        self.audience = Audience()
        self.guests = 0  # calls that are using the room
        self.touched = time.monotonic()
        self.written = 0  # the number of the last event that this worker appended
        self.halted: Refusal | None = None
        self.saved: tuple[int, bytes] | None = None  # an event's number, and the frozen table after it
        self._log, self._keys, self._tasks = log, keys, tasks
        self._lock = asyncio.Lock()
        self._looks = self._last_look = 0  # how many catch-ups have begun, and which one last finished

    @asynccontextmanager
    async def present(self) -> AsyncIterator[Table]:
        """The table with every acknowledged event. It does not change inside the block."""
        begun = self._looks
        async with self._lock:
            # Calls that queue up share one look at the log, as long as it began after they did.
            yield self.table if self.table and self._last_look > begun else await self._catch_up()

    async def create(self, charter: Created, request: Request | None) -> Entry:
        """Start the log. If it is there already, this same request must have started it."""
        async with self._lock:
            for _ in range(ATTEMPTS):
                outcome = await self._append(Table(charter), Deed("owner", charter), request, self._now())
                if isinstance(outcome, Entry):
                    return outcome
                if first := await self._first_result(request):
                    return first
            raise unavailable("its clock is unsteady")

    async def write(self, decide: Decide, request: Request | None = None) -> Entry:
        """Append what is decided, once durable. If nothing is, the entry stands for the head.

        The cache is trusted to accept, since the append compares the head, but never to refuse.
        """
        await self._lock.acquire()  # `async with` costs two more coroutines a move
        try:
            if boarding := self._log.boarding(self.id):
                await boarding  # with the lock, so that the clock cannot overtake a move that came in time
            table, fresh = self.table or await self._catch_up(), False
            for _ in range(ATTEMPTS):
                now = self._now()
                try:
                    deed = decide(table, now)
                    outcome = await self._append(table, deed, request, now) if deed else None
                except Refusal:
                    # With no table, the append may or may not have happened.
                    if self.table is None or fresh:
                        raise
                else:
                    if isinstance(outcome, Entry):
                        return outcome
                    if outcome is None and fresh:
                        return Entry(table.seq, b"", table.hash)
                table, fresh = await self._catch_up(), True
                if request and (first := await self._first_result(request)):
                    return first
            raise unavailable("the table is too busy")
        finally:
            self._lock.release()

    async def checkpoint_before(self, seq: int) -> Table | None:
        """A table of the caller's own, from which to fold on to this event."""
        if self.saved and self.saved[0] < seq:
            return checkpoints.thaw(self.saved[1])
        table = await self._stored_checkpoint() if seq > STORE_EVERY else None
        if table is None or table.seq >= seq:
            return None
        # A failover may have taken back the event that it was made after.
        is_in_log = [entry.hash for entry in await self._log.read(self.id, table.seq, 1)] == [table.hash]
        return table if is_in_log else None

    def halt(self, error: Exception) -> Refusal:
        """Stop serving this table, and no other. The fault may name a card: only its place is logged."""
        self.table = self.saved = None
        self.halted = Refusal(
            "TABLE_HALTED", "This table is halted: its log cannot be folded. Tell the host."
        )
        self.audience.dismiss(self.halted)
        metrics.HALTS.inc()
        seq = error.seq if isinstance(error, BrokenLog) else None
        logger.error("table halted", table=self.id, seq=seq, exc_info=error)
        self._tasks.spawn(mark_halted(self._log.servers, self.id))
        return self.halted

    def _now(self) -> int:
        return self._log.clock(self.id).now()

    async def _append(self, table: Table, deed: Deed, request: Request | None, now: int) -> Entry | Outcome:
        before, state = table.hash, table.state if table.seq else None
        try:
            change = fold.write(table, deed, now, request.stored if request else None)
        except Refusal:
            raise
        except Exception as error:
            raise self.halt(error) from None
        self.table = None  # it is ahead of the log until the append succeeds
        entry = change.entry
        if change.needs_signature:
            table.signature = await self._keys.sign(table.charter.host_key, self.id, entry.seq, entry.hash)
            entry = entry._replace(signature=table.signature)
        key = request.key if request else ""
        outcome = await self._log.append(self.id, entry, before, now, key, table.index_changes(state))
        if outcome != Outcome.APPENDED:
            if outcome == Outcome.DAMAGED:
                raise self.halt(BrokenLog(entry.seq, "One of the table's keys holds something else."))
            metrics.CONFLICTS.inc(outcome == Outcome.CONFLICT)
            return Outcome(outcome)
        self.table, self.written, self.touched = table, entry.seq, time.monotonic()
        if deed.action.type == "moved":
            metrics.moves(table.charter.game, deed.cause).inc()
        try:
            self.audience.show(table, change)
            self.audience.check(table)
            if entry.seq % SAVE_EVERY == 0:
                self._save(table, store=entry.seq % STORE_EVERY == 0)
        except Exception as error:
            self.halt(error)  # the event is in the log, so its writer is still told so
        return entry

    async def _first_result(self, request: Request | None) -> Entry | None:
        entry = await self._log.find(self.id, request.key) if request else None
        if request and entry and decode(entry).request != request.stored:
            raise Refusal("REQUEST_ID_REUSED", "That request id was already used for something else.")
        return entry

    async def _catch_up(self) -> Table:
        if self.halted:
            raise self.halted
        table, self.table = self.table, None
        refolds = table is None
        self._looks += 1
        try:
            table = table or await self._restore()
            if table and not await self._fold_on(table):
                metrics.ROLLBACKS.inc()
                logger.warning("the log no longer holds what was folded", table=self.id, seq=table.seq)
                table, self.saved = None, None
            table = table or await self._fold_afresh()
        except Refusal as refusal:
            if refusal.reason == "NEWER_LOG":
                self.audience.dismiss(refusal)
            raise
        except Exception as error:
            raise self.halt(error) from None
        self.audience.check(table)
        if table is None:
            raise unknown_table()
        self.table, self.touched, self._last_look = table, time.monotonic(), self._looks
        if not table.over and (refolds or table.seq >= (self.saved[0] if self.saved else 0) + SAVE_EVERY):
            self._save(table, store=False)
        return table

    async def _restore(self) -> Table | None:
        if self.saved:
            return checkpoints.thaw(self.saved[1])
        # A stored checkpoint may be past events that the watchers have yet to be shown.
        return None if self.audience.watchers else await self._stored_checkpoint()

    async def _stored_checkpoint(self) -> Table | None:
        stored = await self._log.checkpoint(self.id)
        frozen = stored and checkpoints.unsealed(stored, self._keys.pepper)
        return checkpoints.thaw(frozen) if frozen else None

    async def _fold_afresh(self) -> Table | None:
        first = await self._log.read(self.id, 1, 1)
        if not first:
            return None
        table = fold.table_of(first[0])
        self.audience.show(table, fold.read(table, first[0]))
        return table if await self._fold_on(table) else None

    async def _fold_on(self, table: Table) -> bool:
        """Fold the events after the table's last. False if the log does not hold that one."""
        found = False
        async for entry in self._log.entries(self.id, table.seq):
            if found:
                self.audience.show(table, fold.read(table, entry))
            elif entry.hash == table.hash:
                found = True
            else:
                break
        return found

    def _save(self, table: Table, store: bool) -> None:
        self.saved = table.seq, checkpoints.freeze(table)
        if store:
            sealed = checkpoints.sealed(self.saved[1], self._keys.pepper)
            self._tasks.spawn(self._log.keep_checkpoint(self.id, sealed))
