"""What the jobs process is made of."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any

import uvloop

from facedown.archive.files import open_archive
from facedown.disputes.jobs import dispute_jobs
from facedown.jobs.app import celery_app, run_celery
from facedown.jobs.tables import EndedTables
from facedown.jobs.work import Work
from facedown.settings import Settings
from facedown.store.servers import connect
from facedown.table_store.log import TableLog


def all_work(log: TableLog, retention_seconds: int) -> Work:
    return Work(log.servers, [*dispute_jobs(log), *EndedTables(log).jobs(retention_seconds)])


def run_jobs(settings: Settings) -> None:
    """Until a signal stops it. Raises BadUrl, BadArchive, or a Refusal if Redis does not answer at first."""
    archive = open_archive(settings.archive)
    loop = uvloop.new_event_loop()  # in a thread, so that it follows a failover between tasks too
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def run(coroutine: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    servers = run(connect(settings.redis, settings.replicas))
    try:
        run_celery(
            celery_app(settings, all_work(TableLog(servers, archive), settings.retention_seconds), run)
        )
    finally:
        run(servers.close())
