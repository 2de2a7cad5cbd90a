"""`facedown worker`."""

import asyncio
import gc
import os
from collections.abc import Callable
from contextlib import suppress

import structlog

from facedown.cli import hosting
from facedown.cli.output import fail
from facedown.host.worker import CannotStart, Worker, address, running_worker
from facedown.settings import Settings
from facedown.worker.monitoring import log_loop_fault, set_up_logging

YOUNG_OBJECTS = 50_000  # a move makes hundreds that die at once, and hardly a cycle

logger = structlog.get_logger()


def command(
    redis: hosting.Redis = None,
    port: hosting.Port = None,
    host: hosting.Host = None,
    http_port: hosting.HttpPort = None,
    metrics_port: hosting.MetricsPort = None,
    public_url: hosting.PublicUrl = None,
    replicas: hosting.Replicas = None,
    archive: hosting.Archive = None,
    tls_cert: hosting.TlsCert = None,
    tls_key: hosting.TlsKey = None,
) -> None:
    """Run one engine worker on a Redis. Every setting can also be given as FACEDOWN_<NAME>."""
    settings = hosting.settings_from(**locals())
    hosting.require_redis(settings)

    def announce(worker: Worker) -> None:
        where = address(settings.host, worker.port)
        logger.info("listening", grpc=where, http_port=worker.http_port, metrics_port=worker.metrics_port)

    serve_until_stopped(settings, announce)
    logger.info("stopped")


def serve_until_stopped(settings: Settings, announce: Callable[[Worker], None]) -> None:
    async def serve() -> None:
        asyncio.get_running_loop().set_exception_handler(log_loop_fault)
        stopped = hosting.stop_signal()
        async with running_worker(settings) as worker:
            gc.freeze()  # what start-up made is never garbage
            gc.set_threshold(YOUNG_OBJECTS)
            announce(worker)
            await stopped()

    set_up_logging(settings)
    run_without_interruptions()
    try:
        hosting.run(serve())
    except CannotStart as fault:
        fail(str(fault))


def run_without_interruptions() -> None:
    """On Linux, keep gRPC's threads from taking the core at every message. Each then finds a batch to do."""
    with suppress(AttributeError, OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
