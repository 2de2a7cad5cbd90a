"""The receiving ends of a table's updates."""

import asyncio
from collections.abc import Callable

from facedown.engine import Seat
from facedown.table.refusals import Refusal
from facedown.wire.encoding import heading, varint
from facedown.worker.credentials import Caller

BACKLOG = 512 * 1024  # bytes that a stream may fall behind
BACKLOG_A_WATCHER = 16 * 1024  # and more, for each of its watchers

UPDATE, SUBSCRIPTION, BEHIND = heading(1), b"\x10", b"\x18\x01"  # as in WatchResponse and PlayUpdate


class Outbox:
    """Serialized messages on their way to one stream. Putting never waits, so a slow reader slows nobody."""

    def __init__(self) -> None:
        self.watchers: set[Watcher] = set()
        self.quiet = False
        self._frames: list[bytes] = []
        self._size = 0
        self._closed = False
        self._refusal: Refusal | None = None
        self._reader: asyncio.Future[None] | None = None  # waits for a frame; lighter than an Event
        self._emptied = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def put(self, frame: bytes) -> None:
        if self._closed:
            return
        self.quiet = False
        self._frames.append(frame)
        self._size += len(frame)
        if self._reader:
            self._wake()
        if self._size > BACKLOG and self._size > BACKLOG + BACKLOG_A_WATCHER * len(self.watchers):
            self._frames.clear()
            self.close(
                Refusal("TOO_SLOW", "The stream fell too far behind. Resume it after its last update.")
            )

    def close(self, refusal: Refusal | None = None) -> None:
        """End the stream once what it holds has been taken."""
        if not self._closed:
            self._closed, self._refusal = True, refusal
            self._wake()
            for watcher in list(self.watchers):
                watcher.detach()

    async def take(self) -> list[bytes]:
        """All that is waiting. Nothing means that the stream has ended."""
        if not self._frames and not self._closed:
            self._reader = asyncio.Future(loop=self._loop)
            await self._reader
        if self._size > BACKLOG // 4:
            self._emptied.set()
        frames, self._frames, self._size = self._frames, [], 0
        if not frames and self._refusal:
            raise self._refusal
        return frames

    async def has_room(self) -> None:
        """Lets a replay go no faster than its reader."""
        while self._size > BACKLOG // 4:
            self._emptied.clear()
            await self._emptied.wait()

    def _wake(self) -> None:
        if self._reader and not self._reader.done():
            self._reader.set_result(None)
        self._reader = None


class Watcher:
    """One viewer of one table, on a Watch stream or as a `subscription` of a Play stream."""

    def __init__(
        self,
        outbox: Outbox,
        caller: Caller,
        on_end: Callable[["Watcher", Refusal | None], None],
        subscription: int | None = None,
    ) -> None:
        self.outbox = outbox
        self.caller = caller
        self.subscription = subscription
        self.seat: Seat | None = None
        self.leave: Callable[[], object] = lambda: None  # stops whatever feeds it at present
        self._on_end = on_end
        self._label = b"" if subscription is None else SUBSCRIPTION + varint(subscription)
        outbox.watchers.add(self)

    def send(self, update: bytes, behind: bool = False) -> None:
        frame = b"".join((UPDATE(len(update)), update, BEHIND if behind else b"", self._label))
        self.outbox.put(UPDATE(len(frame)) + frame if self._label else frame)

    def detach(self) -> None:
        self.outbox.watchers.discard(self)
        self.leave()

    def end(self, refusal: Refusal | None = None) -> None:
        if self in self.outbox.watchers:
            self.detach()
            self._on_end(self, refusal)
