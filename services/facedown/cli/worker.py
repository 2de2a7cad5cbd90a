"""`facedown worker`."""

import asyncio
import os
import resource
from collections.abc import Callable
from contextlib import suppress

import structlog

from facedown.cli import hosting
from facedown.cli.output import fail
from facedown.host.garbage import collect_seldom
from facedown.host.worker import CannotStart, Worker, address, running_worker
from facedown.settings import Settings
from facedown.worker.monitoring import log_loop_fault, set_up_logging

MOST_FILES = 1 << 20  # where the hard limit is higher, or there is none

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
        stopped = hosting.catch_stop_signals()
        async with running_worker(settings) as worker:
            collect_seldom()
            announce(worker)
            await stopped()

    set_up_logging(settings)
    raise_file_limit()
    use_batch_scheduling()
    try:
        hosting.run(serve())
    except CannotStart as fault:
        fail(str(fault))


def raise_file_limit() -> None:
    """Each connection is an open file, and the usual soft limit is only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_FILES)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    except (ValueError, OSError):
        logger.warning("the limit on open files cannot be raised, and bounds the connections", limit=soft)


def use_batch_scheduling() -> None:
    """On Linux, stop gRPC's threads from pre-empting the event loop at every message."""
    with suppress(AttributeError, OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
