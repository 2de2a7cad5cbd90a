"""Writes to a gRPC stream without waking its task, which would cost two turns of the loop a message."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Self


class StreamWriter:
    """The writes of one stream, in order. The outcome of an offered write is read before the next."""

    __slots__ = ("_awaited", "_error", "_steps", "_write")

    def __init__(self, write: Callable[[bytes], Awaitable[None]]) -> None:
        self._write = write
        self._steps: Iterator[asyncio.Future[Any]] = iter(())  # what the offered write waits for, in turn
        self._awaited: asyncio.Future[Any] | None = None
        self._error: Exception | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        """A stream's status must not overtake its last message."""
        try:
            if error is None or isinstance(error, Exception):
                await self._settle()
        finally:
            if self._awaited:
                self._awaited.cancel()

    def offer(self, message: bytes) -> bool:
        """Begin to write, unless a write is under way or has failed. Not to be called during `send`."""
        try:
            if self._awaited and self._awaited.done():
                self._awaited = next(self._steps, None)
            if self._awaited or self._error:
                return False
            self._steps = self._write(message).__await__()
            self._awaited = next(self._steps, None)
        except Exception as error:
            self._awaited, self._error = None, error
            return False
        return True

    async def send(self, message: bytes) -> None:
        await self._settle()
        await self._write(message)

    async def _settle(self) -> None:
        """Wait for the offered write, and raise what it raised."""
        while self._awaited:
            if not self._awaited.done():
                await asyncio.wait([self._awaited])
            self._awaited = next(self._steps, None)
        if self._error:
            raise self._error
