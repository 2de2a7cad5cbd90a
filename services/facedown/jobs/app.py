"""The Celery app. A scheduled sweep finds the work in Redis, and queues it in batches for any process."""

import logging
import os
import random
import signal
import socket
import warnings
from collections.abc import Callable, Collection, Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeAlias

import structlog
from celery import Celery, signals
from celery.beat import EmbeddedService
from celery.exceptions import SecurityWarning
from celery.worker import state

from facedown.jobs.broker import broker_config
from facedown.jobs.work import Work
from facedown.settings import Settings

Start: TypeAlias = Callable[[Coroutine[Any, Any, Any]], Future[Any]]

SWEEP_SECONDS = 2
BATCH = 100  # items a task
STOP_WITHIN = 0.2  # seconds

logger = structlog.get_logger()


def celery_app(settings: Settings, work: Work, start: Start) -> Celery:
    app = Celery("facedown", set_as_current=False)
    app.conf.update(
        broker_config(settings),
        broker_channel_error_retry=True,  # outlast a Redis that is demoted or full
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_default_queue="facedown",
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        beat_schedule={"sweep": {"task": "facedown.sweep", "schedule": SWEEP_SECONDS}},
    )

    def run(coroutine: Coroutine[Any, Any, Any]) -> Any:
        """Gives None if a signal came first. Work may be stopped anywhere, so it is not waited for."""
        future = start(coroutine)
        while not wait([future], STOP_WITHIN).done:
            if state.should_stop is not None and future.cancel():
                return None
        return future.result()

    def do(queue: str, items: list[str]) -> None:
        run(work.do(queue, items))

    def sweep() -> None:
        for queue, items in (run(work.due()) or {}).items():
            random.shuffle(items)  # so that two processes' sweeps do not begin with the same items
            for first in range(0, len(items), BATCH):
                batch.delay(queue, items[first : first + BATCH])

    batch = app.task(do, name="facedown.do", shared=False)
    app.task(sweep, name="facedown.sweep", shared=False)
    return app


def run_celery(app: Celery, stop_signals: Collection[int]) -> int:
    """Gives an exit status, which is 0 only if a signal stopped it."""

    def ready(**_: object) -> None:
        hang_up = signal.getsignal(signal.SIGTERM) if signal.SIGHUP in stop_signals else signal.SIG_IGN
        signal.signal(signal.SIGHUP, hang_up)  # Celery's own handler would restart the process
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
    if state.should_stop is None and state.should_terminate is None:
        logger.error("the jobs have stopped, though nobody asked them to")
        return 1
    return 0


class _Forwarder(logging.Handler):
    """Celery's warnings, in the process log's own form."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        logger.warning(record.getMessage().strip().partition("\n")[0], source=record.name, exc_info=error)
