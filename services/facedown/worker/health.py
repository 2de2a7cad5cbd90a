"""A worker's faults, and what follows from them for its readiness and its liveness."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import structlog

from facedown.store.servers import is_full
from facedown.table_store.archive_readers import Announcer
from facedown.worker import metrics
from facedown.worker.rooms import Rooms

CHECK_EVERY = 0.5  # seconds
HOPELESS_AFTER = 30  # seconds for which the clock loop may keep failing before only a restart can help

logger = structlog.get_logger()


class Health:
    """Ready: it should be sent calls. Live: restarting it would not help, so no outage of Redis ends this."""

    def __init__(self, rooms: Rooms, announcer: Announcer) -> None:
        self.faults: dict[str, str] = {}  # a sentence for each
        self.is_ready, self.is_live = False, True
        self._rooms, self._announcer = rooms, announcer
        self._is_draining = False

    async def watch(self, report: Callable[[], Awaitable[None]]) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY)
            self.check()
            await report()

    def drain(self) -> None:
        self._is_draining = True
        self.check()

    def check(self) -> None:
        for fault, why in self._look().items():
            metrics.FAULTS.labels(fault).set(bool(why))
            if why and fault not in self.faults:
                logger.warning("a fault has begun", fault=fault, why=why)
            elif not why and fault in self.faults:
                del self.faults[fault]
                logger.info("a fault has ended", fault=fault)
            if why:
                self.faults[fault] = why
        # A full Redis can be read, and one primary of a Cluster serves its own tables.
        has_redis = any(each is None or is_full(each) for each in self._rooms.log.servers.probed)
        clocks_failed = self._rooms.tasks.failing.get("clocks")
        self.is_ready = has_redis and clocks_failed is None and not self._is_draining
        self.is_live = clocks_failed is None or time.monotonic() < clocks_failed + HOPELESS_AFTER
        metrics.READY.set(self.is_ready)

    def _look(self) -> dict[str, str]:
        """Every kind of fault, with an empty sentence if it is absent."""
        refusals = [each for each in self._rooms.log.servers.probed if each]
        failing = ", ".join(self._rooms.tasks.failing)
        return {
            "redis": next((each.message for each in refusals if not is_full(each)), ""),
            "redis_full": next((each.message for each in refusals if is_full(each)), ""),
            "keys": self._rooms.keys.fault(),
            "archive": self._announcer.fault,
            "loop": failing and f"These loops keep failing: {failing}.",
        }
