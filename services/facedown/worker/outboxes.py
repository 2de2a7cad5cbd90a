"""Serialized messages on their way to a stream."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from facedown.table.refusals import Refusal

BACKLOG = 512 * 1024  # bytes that a stream may fall behind
BACKLOG_A_WATCHER = 16 * 1024  # and more, for each of its watchers


def too_slow() -> Refusal:
    return Refusal("TOO_SLOW", "The stream fell too far behind. Resume it after its last update.")


class Detachable(Protocol):
    def detach(self) -> None: ...


class Flusher:
    """Sends together all that one turn of the event loop has put into outboxes."""

    def __init__(self) -> None:
        self._due: list[Outbox] = []

    def schedule(self, outbox: "Outbox") -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self._flush_all)
        self._due.append(outbox)

    def _flush_all(self) -> None:
        due, self._due = self._due, []
        for outbox in due:
            outbox.flush()


class Outbox:
    """Putting never waits, so a slow reader slows nobody.

    Up to `joined` frames make one message. While the reader waits, a message is first offered to the
    `shortcut`, which says whether it has sent it.
    """

    __slots__ = (
        "_closed",
        "_emptied",
        "_flusher",
        "_frames",
        "_joined",
        "_reader",
        "_refusal",
        "_shortcut",
        "_size",
        "quiet",
        "watchers",
    )

    def __init__(self, flusher: Flusher, joined: int, shortcut: Callable[[bytes], bool] | None) -> None:
        self.watchers: set[Detachable] = set()
        self.quiet = False
        self._flusher, self._joined, self._shortcut = flusher, joined, shortcut
        self._frames: list[bytes] = []
        self._size = 0
        self._closed = False
        self._refusal: Refusal | None = None
        self._reader: asyncio.Future[None] | None = None  # waits for a frame; lighter than an Event
        self._emptied = asyncio.Event()

    def put(self, frame: bytes) -> None:
        if self._closed:
            return
        if not self._frames:
            self._flusher.schedule(self)
        self.quiet = False
        self._frames.append(frame)
        self._size += len(frame)
        if self._size > BACKLOG and self._size > BACKLOG + BACKLOG_A_WATCHER * len(self.watchers):
            self._frames.clear()
            self.close(too_slow())

    def flush(self) -> None:
        if not (self._reader and self._frames):
            return
        if self._shortcut and len(self._frames) <= self._joined and self._shortcut(b"".join(self._frames)):
            self._empty()
        else:
            self._wake()

    def close(self, refusal: Refusal | None = None) -> None:
        """End the stream once what it holds has been taken."""
        if not self._closed:
            self._closed, self._refusal = True, refusal
            self._wake()
            for watcher in list(self.watchers):
                watcher.detach()

    async def take(self) -> list[bytes]:
        """All the messages that are waiting. Nothing means that the stream has ended."""
        if not self._frames and not self._closed:
            self._reader = asyncio.Future()
            await self._reader
        frames, joined = self._frames, self._joined
        messages = [b"".join(frames[first : first + joined]) for first in range(0, len(frames), joined)]
        self._empty()
        if not messages and self._refusal:
            raise self._refusal
        return messages

    @property
    def is_filling(self) -> bool:
        return self._size > BACKLOG // 4

    async def has_room(self) -> None:
        """Lets a replay go no faster than its reader."""
        while self.is_filling:
            self._emptied.clear()
            await self._emptied.wait()

    def _empty(self) -> None:
        if self._size > BACKLOG // 4:
            self._emptied.set()
        self._frames, self._size = [], 0

    def _wake(self) -> None:
        if self._reader and not self._reader.done():
            self._reader.set_result(None)
        self._reader = None
