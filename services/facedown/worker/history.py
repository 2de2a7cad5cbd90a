"""Starting a watcher, at the present or in the past. A past update is the same bytes as it was live."""

import asyncio
from collections.abc import AsyncIterator

from facedown.engine import Seat
from facedown.table import fold
from facedown.table.refusals import BrokenLog
from facedown.table.state import Table
from facedown.wire.updates import Updates
from facedown.wire.views import Views
from facedown.worker.audience import history_lost
from facedown.worker.room import Room
from facedown.worker.rooms import Rooms
from facedown.worker.watchers import Watcher

EVENTS_PER_TURN = 50  # events that a replay folds before it lets other tasks run


class Replay:
    """A fold of its own, which gives one viewer's updates after a point."""

    def __init__(
        self, rooms: Rooms, room: Room, viewer: Seat | None, after_seq: int, after_hash: bytes
    ) -> None:
        self._log, self._room = rooms.log, room
        self._viewer, self._after_seq, self._after_hash = viewer, after_seq, after_hash
        self.table: Table | None = None

    async def until(self, last: int) -> AsyncIterator[tuple[int, bytes]]:
        self.table = self.table or await self._room.snapshots.before(self._after_seq)
        seq = self.table.seq if self.table else 0
        if seq >= last:
            return
        views = None
        async for entry in self._log.entries(self._room.id, seq + 1):
            try:
                self.table = self.table or fold.table_of(entry)
                change = fold.read(self.table, entry)
            except BrokenLog:
                break  # the room has folded this log, so it has changed since
            if entry.seq == self._after_seq and self._after_hash not in (b"", entry.hash):
                break
            if entry.seq > self._after_seq:
                views = views or Views(self.table.created.game)
                yield entry.seq, Updates(self.table, change.happenings, views).bytes_for(self._viewer)
            if entry.seq == last:
                return
            if entry.seq % EVENTS_PER_TURN == 0:
                await asyncio.sleep(0)
        raise history_lost()


async def start_watching(
    rooms: Rooms, table_id: str, watcher: Watcher, after_seq: int | None, after_hash: bytes
) -> None:
    with rooms.enter(table_id) as room:
        async with room.present() as table:
            watcher.seat = watcher.caller.viewer(table)
            if after_seq is None:
                watcher.send(Updates(table).bytes_for(watcher.seat))
            if after_seq is None or _is_at(table, after_seq, after_hash):
                return rooms.add_watcher(room, table, watcher)
            head = table.seq
        replay = Replay(rooms, room, watcher.seat, after_seq, after_hash)
        async for seq, update in replay.until(head):
            watcher.send(update, behind=seq < head)
            await watcher.outbox.has_room()
        # The rest is sent with the table held still, so that nothing falls between past and present.
        async with room.present() as table:
            watcher.caller.viewer(table)
            async for seq, update in replay.until(table.seq):
                watcher.send(update, behind=seq < table.seq)
            if replay.table is None or replay.table.hash != table.hash:
                raise history_lost()
            return rooms.add_watcher(room, table, watcher)


def _is_at(table: Table, seq: int, head: bytes) -> bool:
    if seq > table.seq or (seq == table.seq and head not in (b"", table.hash)):
        raise history_lost()
    return seq == table.seq
