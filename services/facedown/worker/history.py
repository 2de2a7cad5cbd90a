"""Starting a watcher, at the present or in the past. A past update is the same bytes as it was live."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from facedown.engine import Seat
from facedown.table import fold
from facedown.table.refusals import BrokenLog
from facedown.table.state import Table
from facedown.wire.updates import Updates
from facedown.wire.views import Views
from facedown.worker.audience import history_lost
from facedown.worker.context import WorkerContext
from facedown.worker.ended_tokens import check_token_after_end
from facedown.worker.folding import paced_entries
from facedown.worker.room import Room
from facedown.worker.rooms import Rooms
from facedown.worker.scheduler import CLIENT
from facedown.worker.watchers import Watcher

REPLAYS_AT_ONCE = 4  # of one client; its others wait, and hold no memory meanwhile
LAST_FEW = 32  # events that a replay folds with the table held still


class Replay:
    """A fold of its own, which gives one viewer's updates after a point."""

    def __init__(
        self, rooms: Rooms, room: Room, viewer: Seat | None, after_seq: int, after_hash: bytes
    ) -> None:
        self._log, self._scheduler, self._room = rooms.log, rooms.scheduler, room
        self._viewer, self._after_seq, self._after_hash = viewer, after_seq, after_hash
        self._bookmarks = room.snapshots.bookmarks
        self.table: Table | None = None
        self.line = rooms.scheduler.line(
            "replays", CLIENT.get(), at_once=REPLAYS_AT_ONCE
        )  # wait here to fold

    @property
    def seq(self) -> int:
        return self.table.seq if self.table else 0

    def leave_bookmark(self) -> None:
        if self.table:
            self._bookmarks.keep(self.table)

    async def until(self, last: int, at_once: int = 0) -> AsyncGenerator[tuple[int, bytes]]:
        if self.table is None:
            self.table = await self._room.snapshots.up_to(self._after_seq)
            self._check_hash()
        if self.seq >= last:
            return
        views = None
        async for entry in paced_entries(self._log, self._scheduler, self._room.id, self.seq + 1, at_once):
            try:
                self.table = self.table or fold.table_of(entry)
                change = fold.read(self.table, entry)
            except BrokenLog:
                break  # the room has folded this log, so it has changed since
            self._check_hash()
            if entry.seq > self._after_seq:
                views = views or Views(self.table.created.game)
                yield entry.seq, Updates(self.table, change.happenings, views).bytes_for(self._viewer)
            if entry.seq == last:
                return
        raise history_lost()

    def _check_hash(self) -> None:
        if self.table and self.seq == self._after_seq and self._after_hash not in (b"", self.table.hash):
            raise history_lost()


async def start_watching(
    worker: WorkerContext, table_id: str, watcher: Watcher, after_seq: int | None, after_hash: bytes
) -> None:
    rooms = worker.rooms
    with rooms.enter(table_id) as room:
        async with room.present() as table:
            await check_token_after_end(worker.players, table, watcher.caller)
            watcher.seat = watcher.caller.viewer(table)
            if after_seq is None:
                watcher.send(Updates(table).bytes_for(watcher.seat))
            if after_seq is None or _is_at(table, after_seq, after_hash):
                return rooms.add_watcher(room, table, watcher)
            head = table.seq
        replay = Replay(rooms, room, watcher.seat, after_seq, after_hash)
        while True:
            await _send_past(replay, watcher, head)
            # The rest is sent with the table held still, so that nothing falls between past and present.
            async with room.present() as table:
                watcher.caller.viewer(table)
                if (head := table.seq) > replay.seq + LAST_FEW:
                    continue
                async for seq, update in replay.until(head, at_once=LAST_FEW):
                    watcher.send(update, behind=seq < head)
                if replay.table is None or replay.table.hash != table.hash:
                    raise history_lost()
                return rooms.add_watcher(room, table, watcher)


async def _send_past(replay: Replay, watcher: Watcher, head: int) -> None:
    """No faster than its reader, and without keeping the client's other replays waiting for that."""
    while replay.seq < head:
        await watcher.outbox.has_room()
        async with replay.line, aclosing(replay.until(head)) as updates:
            while not watcher.outbox.is_filling and (past := await anext(updates, None)):
                watcher.send(past[1], behind=past[0] < head)


def _is_at(table: Table, seq: int, head: bytes) -> bool:
    if seq > table.seq or (seq == table.seq and head not in (b"", table.hash)):
        raise history_lost()
    return seq == table.seq
