"""Reading a log for a fold that must not hold up the worker."""

from collections.abc import AsyncGenerator

from facedown.table.events import Entry
from facedown.table_store.log import TableLog
from facedown.worker.scheduler import Scheduler

PAGE = 200  # entries a read: it shares a batch with moves


async def paced_entries(
    log: TableLog, scheduler: Scheduler, table_id: str, first: int = 1, at_once: int = 0, account: str = ""
) -> AsyncGenerator[Entry]:
    """Each entry after the first `at_once` comes in a slice, which pays for what is done with it."""
    paced_from = first + at_once
    async for entry in log.entries(table_id, first, PAGE):
        if entry.seq >= paced_from:
            await scheduler.pace(account)
        yield entry
