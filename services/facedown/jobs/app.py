"""The Celery app. A scheduled sweep finds the work in Redis, and queues it in batches for any process."""

import logging
import os
import random
import signal
import socket
import warnings
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

import structlog
from celery import Celery, signals
from celery.beat import EmbeddedService
from celery.exceptions import SecurityWarning

from facedown.jobs.broker import broker_config
from facedown.jobs.work import Work
from facedown.settings import Settings

Run: TypeAlias = Callable[[Coroutine[Any, Any, Any]], Any]

SWEEP_SECONDS = 2
BATCH = 100  # items a task

logger = structlog.get_logger()


def celery_app(settings: Settings, work: Work, run: Run) -> Celery:
    app = Celery("facedown", set_as_current=False)
    app.conf.update(
        broker_config(settings),
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_default_queue="facedown",
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        beat_schedule={"sweep": {"task": "facedown.sweep", "schedule": SWEEP_SECONDS}},
    )

    def do(queue: str, items: list[str]) -> None:
        run(work.do(queue, items))

    def sweep() -> None:
        for queue, items in run(work.due()).items():
            random.shuffle(items)  # so that two processes' sweeps do not begin with the same items
            for start in range(0, len(items), BATCH):
                batch.delay(queue, items[start : start + BATCH])

    batch = app.task(do, name="facedown.do", shared=False)
    app.task(sweep, name="facedown.sweep", shared=False)
    return app


def run_celery(app: Celery) -> None:
    """Until a signal stops it."""

    def ready(**_: object) -> None:
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))  # at SIGHUP, Celery would restart
        EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler").start()
        logger.info("jobs running")

    def forward_warnings(**_: object) -> None:
        logging.basicConfig(level=logging.WARNING, handlers=[_Forwarder()], force=True)

    # Celery warns when it runs as root, in case it unpickles messages. Here it accepts only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    signals.worker_ready.connect(ready)
    signals.setup_logging.connect(forward_warnings)
    app.Worker(
        hostname=f"jobs-{os.getpid()}@{socket.gethostname()}",
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


class _Forwarder(logging.Handler):
    """Celery's warnings, in the process log's own form."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        logger.warning(record.getMessage().strip().partition("\n")[0], source=record.name, exc_info=error)
