"""Work that outlives the call that started it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import structlog

from facedown.table.refusals import Refusal
from facedown.worker import metrics

T = TypeVar("T")

RESTART_PAUSE = 1.0  # seconds
MENDED_AFTER = 5.0  # seconds for which a loop must run again before it no longer counts as failing

logger = structlog.get_logger()


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self.failing: dict[str, float] = {}  # the loops that keep raising, each with when that began

    async def keep_running(self, name: str, loop: Callable[[], Awaitable[object]]) -> None:
        """Start `loop` again whenever it raises."""
        restarts = metrics.RESTARTS.labels(name)
        while True:
            mended = asyncio.get_running_loop().call_later(MENDED_AFTER, self.failing.pop, name, None)
            try:
                await loop()
                return
            except Exception as error:
                logger.error("a loop failed, and is started again", part=name, exc_info=error)
                self.failing.setdefault(name, time.monotonic())
                restarts.inc()
            finally:
                mended.cancel()
            await asyncio.sleep(RESTART_PAUSE)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A Refusal is the caller's to read, or else is dropped: such work is retried by a sweep."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def finish(self, timeout: float) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=timeout)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Refusal):
            logger.error("task failed", exc_info=error)
