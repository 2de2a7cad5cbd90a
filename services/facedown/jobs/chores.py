"""What the jobs do beside Celery: long work, freeing a Redis too full to queue a task, and tidying."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from facedown.archive.files import Archive
from facedown.jobs.work import Work
from facedown.store.servers import Servers, is_full
from facedown.table.refusals import Refusal

LOOK_EVERY, FREE_EVERY, TIDY_EVERY = 2, 2, 3600  # seconds

logger = structlog.get_logger()


async def every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Refusal as refusal:
            logger.warning("a chore is put off", why=refusal.message)
        except Exception as error:
            logger.error("a chore failed, and will be tried again", exc_info=error)
        await asyncio.sleep(seconds)


async def do_due(work: Work) -> None:
    for queue, items in (await work.due()).items():
        await work.do(queue, items)


async def free_if_full(servers: Servers, works: list[Work]) -> None:
    if not any(refusal and is_full(refusal) for refusal in servers.probed):
        return
    for work in works:
        for queue, items in (await work.due()).items():
            if items:
                logger.warning("Redis is full, so ended tables leave it now", queue=queue, tables=len(items))
                await work.do(queue, items)


async def tidy(archive: Archive | None) -> None:
    if archive and (removed := await archive.remove_abandoned()):
        logger.info("partial files of killed writes were removed from the archive", files=removed)
