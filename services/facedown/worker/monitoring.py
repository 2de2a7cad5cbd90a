"""What a host sees of a worker: its log and its metrics."""

import asyncio
import logging
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler

import structlog
from prometheus_client import start_http_server
from structlog.typing import EventDict

from facedown.settings import Settings
from facedown.store.indexes import count
from facedown.store.names import SHARDS
from facedown.store.node import as_dict
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal
from facedown.worker import limits, metrics

BACKLOG_SECONDS = 5
LAG_SECONDS = 0.1  # between samples of the event loop's lag
GAUGES = {"audits": metrics.AUDIT_BACKLOG, "failed": metrics.AUDIT_FAILURES, "halted": metrics.HALTED}

logger = structlog.get_logger()


def set_up_logging(settings: Settings) -> None:
    json = settings.log_format == "json"
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _place_of_error,
            structlog.processors.JSONRenderer() if json else structlog.dev.ConsoleRenderer(colors=False),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )


def log_loop_fault(_: object, context: dict[str, Any]) -> None:
    """For what asyncio would print by itself. A connection that broke is no fault of ours."""
    error = context.get("exception")
    is_late_write = isinstance(error, RuntimeError) and "the handler is closed" in str(error)  # uvloop's TLS
    say = logger.warning if isinstance(error, OSError) or is_late_write else logger.error
    say(context["message"], exc_info=error)


def _place_of_error(_: object, __: str, event: EventDict) -> EventDict:
    """Keeps an error's type and stack. Its message could hold a card or a token."""
    if isinstance(error := event.pop("exc_info", None), BaseException):
        frames = traceback.extract_tb(error.__traceback__)
        event["error"] = type(error).__name__
        event["stack"] = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
    return event


async def warn_of_unsafe_redis(servers: Servers) -> None:
    for shard in {servers.node(shard): shard for shard in SHARDS}.values():
        try:
            asked = ("appendonly", "appendfsync", "aof-load-truncated", "maxmemory-policy")
            [reply] = await servers.run(shard, ("CONFIG", "GET", *asked), confirm=False)
        except Refusal:
            logger.warning("Redis does not show its settings: make sure that it fsyncs and never evicts")
            continue
        config = as_dict(reply)
        if (config.get(b"appendonly"), config.get(b"appendfsync")) != (b"yes", b"always"):
            logger.warning("Redis does not fsync every write: set appendonly yes and appendfsync always")
        if config.get(b"aof-load-truncated") != b"no":
            logger.warning("Redis may lose a move after a crash in mid-write: set aof-load-truncated no")
        if config.get(b"maxmemory-policy") != b"noeviction":
            logger.warning("Redis may evict keys, and so lose games: set maxmemory-policy noeviction")


class _Scrape(WSGIRequestHandler):
    """prometheus_client's own handler keeps a thread for ever for a connection that never speaks."""

    def handle(self) -> None:
        self.connection.settimeout(limits.SILENT_SECONDS)
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve_metrics(host: str, port: int) -> Iterator[int]:
    server, _ = start_http_server(port, host)
    server.RequestHandlerClass = _Scrape
    try:
        yield server.server_port
    finally:
        server.shutdown()
        server.server_close()


async def watch_backlogs(servers: Servers, has_archive: bool) -> None:
    gauges = GAUGES | ({"passed": metrics.ARCHIVE_BACKLOG} if has_archive else {})
    while True:
        for name, gauge in gauges.items():
            with suppress(Refusal):
                gauge.set(await count(servers, name))
        await asyncio.sleep(BACKLOG_SECONDS)


async def watch_loop_lag() -> None:
    while True:
        due = time.monotonic() + LAG_SECONDS
        await asyncio.sleep(LAG_SECONDS)
        metrics.LOOP_LAG.observe(max(0, time.monotonic() - due))
