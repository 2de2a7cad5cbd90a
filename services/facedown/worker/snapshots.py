"""Where a fold of one table can start, other than at its first event."""

import pickle
from contextlib import suppress

from facedown.table import checkpoints
from facedown.table.plain_data import NotPlain
from facedown.table.state import Table
from facedown.table_store.log import TableLog
from facedown.worker.tasks import Tasks

SAVE_EVERY = 256  # events between the snapshots that a lost race goes back to
MOST_BOOKMARKS = 16
STORE_EVERY = 1024  # events between the checkpoints that other workers load from


class Bookmarks(dict[int, bytes]):
    """Where the latest pages of history ended, so that the next pages fold on from there."""

    def keep(self, table: Table) -> None:
        self[table.seq] = pickle.dumps(table, pickle.HIGHEST_PROTOCOL)
        if len(self) > MOST_BOOKMARKS:
            del self[next(iter(self))]


class Snapshots:
    """A snapshot is in this worker's memory, and a checkpoint is in Redis.

    A snapshot is a pickle, which is several times quicker, since it never leaves the process.
    """

    __slots__ = ("_id", "_key", "_log", "_pickled", "_seq", "_stored_seq", "_tasks", "bookmarks")

    def __init__(self, table_id: str, log: TableLog, key: bytes, tasks: Tasks) -> None:
        self._id, self._log, self._key, self._tasks = table_id, log, key, tasks
        self.forget()

    def forget(self) -> None:
        self._pickled, self._seq = b"", 0
        self._stored_seq = 0  # of the checkpoint that this worker last read or wrote
        self.bookmarks = Bookmarks()  # a new one, so that a replay under way cannot add to it

    def after_append(self, table: Table) -> None:
        if table.seq % SAVE_EVERY == 0:
            self._save(table)
        if table.seq % STORE_EVERY == 0:
            self._store(table)

    def after_load(self, table: Table, was_refolded: bool) -> None:
        """A checkpoint that is missing, old or from other code is written again, in the background."""
        if table.over:
            return
        if was_refolded or table.seq >= self._seq + SAVE_EVERY:
            is_first = not self._pickled
            self._save(table)
            if is_first and table.seq >= self._stored_seq + STORE_EVERY:
                self._store(table)

    def snapshot(self) -> Table | None:
        table: Table | None = pickle.loads(self._pickled) if self._pickled else None
        return table

    async def checkpoint(self) -> Table | None:
        """The caller must find its last event in the log: a failover may have taken that back."""
        stored = await self._log.checkpoint(self._id)
        with suppress(ValueError):
            if frozen := stored and checkpoints.unsealed(stored, self._key):
                table = checkpoints.thaw(frozen)
                self._stored_seq = table.seq
                return table
        return None

    async def up_to(self, seq: int) -> Table | None:
        """A table of the caller's own: the latest fold at hand that has not passed this event."""
        saved = self.bookmarks | {self._seq: self._pickled}
        nearest = max((each for each in saved if each <= seq), default=0)
        table = await self.checkpoint() if seq >= nearest + STORE_EVERY else None
        if table is None or not nearest < table.seq <= seq:
            table = pickle.loads(saved[nearest]) if nearest else None
        if table is None:
            return None
        is_in_log = [entry.hash for entry in await self._log.read(self._id, table.seq, 1)] == [table.hash]
        return table if is_in_log else None

    def _save(self, table: Table) -> None:
        self._pickled, self._seq = pickle.dumps(table, pickle.HIGHEST_PROTOCOL), table.seq

    def _store(self, table: Table) -> None:
        with suppress(NotPlain):  # such a table is folded from its start
            sealed = checkpoints.sealed(checkpoints.freeze(table), self._key)
            self._stored_seq = table.seq
            self._tasks.spawn(self._log.keep_checkpoint(self._id, sealed))
