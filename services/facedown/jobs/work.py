"""Finds the work that waits in the queues, and does it. It may be stopped anywhere, with no harm."""

import asyncio
from collections.abc import Iterable

import structlog

from facedown.store import queues
from facedown.store.queues import Job
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal

AT_ONCE = 16  # items in memory; their reads and writes share Redis's fsyncs

logger = structlog.get_logger()


class Work:
    def __init__(self, servers: Servers, jobs: Iterable[Job]) -> None:
        """`jobs` has the most urgent first."""
        self._servers, self._jobs = servers, {job.queue: job for job in jobs}

    async def due(self) -> dict[str, list[str]]:
        """Items to do, by queue."""
        due = {}
        for queue, job in self._jobs.items():
            items = await queues.waiting(self._servers, queue, job.age)
            due[queue] = items if items and await _can_run(job) else []
        return due

    async def do(self, queue: str, items: list[str]) -> None:
        """An item stays in its queue if it fails, or if this process has no job for that queue."""
        if (job := self._jobs.get(queue)) is None or not await _can_run(job):
            return
        slots = asyncio.Semaphore(AT_ONCE)

        async def attempt(item: str) -> None:
            async with slots:
                try:
                    await job.do(item)
                except Refusal as refusal:
                    logger.warning("a job is put off", queue=queue, item=item, why=refusal.message)
                    if refusal.reason == "GAME_NOT_INSTALLED":  # it must not hold up the items behind it
                        await queues.put_back(self._servers, queue, item)
                except Exception as error:
                    logger.error(
                        "a job failed, and will be tried again", queue=queue, item=item, exc_info=error
                    )

        await asyncio.gather(*map(attempt, await queues.claim(self._servers, queue, items)))


async def _can_run(job: Job) -> bool:
    return job.can_run is None or await job.can_run()
