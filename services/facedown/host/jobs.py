"""What the jobs process is made of."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import Any

import uvloop

from facedown.archive.files import open_archive
from facedown.club.ratings.rater import REFOLDS, Rater
from facedown.disputes.jobs import dispute_jobs
from facedown.host.club import club_jobs
from facedown.host.garbage import collect_seldom
from facedown.host.signals import stop_signals
from facedown.host.tracing import tracing
from facedown.host.webhooks import Webhooks
from facedown.jobs import chores
from facedown.jobs.app import celery_app, run_celery
from facedown.jobs.expiry import Expiry
from facedown.jobs.tables import EndedTables
from facedown.jobs.work import Work
from facedown.settings import Settings
from facedown.store.queues import Job
from facedown.store.servers import Servers, connect
from facedown.table_store.log import TableLog
from facedown.webhooks.receivers import read_receivers


def all_work(
    log: TableLog,
    retention_seconds: int,
    wrap: Callable[[Job], Job] = lambda job: job,
    archive_days: float = 0,
) -> Work:
    jobs = [*dispute_jobs(log), *EndedTables(log).jobs(retention_seconds), *club_jobs(log)]
    jobs += Expiry(log, log.archive, archive_days).jobs() if log.archive else []
    return Work(log.servers, map(wrap, jobs))


def long_work(servers: Servers) -> Work:
    """What may take minutes, and so is done beside Celery, which runs one task at a time."""
    return Work(servers, [Job(REFOLDS, Rater(servers).refold_queued)])


async def freeing(log: TableLog, unconfirmed: Servers) -> None:
    """Never returns. While Redis is full it archives ended tables, and drops them with no retention.

    A full Redis cannot ask its replicas to confirm a read, so dropping goes through `unconfirmed`, which
    requires none. That is safe: a log is dropped only if it equals the record of a confirmed one.
    """
    works = [
        Work(unconfirmed, EndedTables(TableLog(unconfirmed, log.archive)).dropping(0)),
        Work(log.servers, EndedTables(log).archiving()),
    ]
    await chores.every(chores.FREE_EVERY, partial(chores.free_if_full, log.servers, works))


def run_jobs(settings: Settings) -> int:
    """Until a signal stops it, and then gives 0.

    Raises BadUrl, BadArchive, BadReceivers, or a Refusal if Redis does not answer at first.
    """
    archive, stops = open_archive(settings.archive), stop_signals()
    receivers = read_receivers(settings.webhooks)
    loop = uvloop.new_event_loop()  # in a thread, so that it follows a failover between tasks too
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def start(coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(coroutine, loop)

    with ExitStack() as stack:

        def connected(replicas: int) -> Servers:
            servers: Servers = start(connect(settings.redis, replicas)).result()
            stack.callback(lambda: start(servers.close()).result())
            return servers

        log = TableLog(connected(settings.replicas), archive)
        unconfirmed = connected(0) if settings.replicas else log.servers
        webhooks = Webhooks(log.servers, receivers)
        start(webhooks.announce()).result()
        stack.callback(start(webhooks.run()).cancel)
        stack.callback(start(freeing(log, unconfirmed)).cancel)
        stack.callback(start(chores.every(chores.TIDY_EVERY, partial(chores.tidy, archive))).cancel)
        refolds = partial(chores.do_due, long_work(log.servers))
        stack.callback(start(chores.every(chores.LOOK_EVERY, refolds)).cancel)
        traced = stack.enter_context(tracing(settings, "jobs"))
        work = all_work(
            log, settings.retention_seconds, partial(traced.job, log.servers), settings.archive_days
        )
        collect_seldom()
        return run_celery(celery_app(settings, work, start), stops)
