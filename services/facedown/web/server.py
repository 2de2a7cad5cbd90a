"""The HTTP server, in the worker's own event loop."""

import asyncio
import logging
import mimetypes
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

import structlog
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from facedown.web.site import site
from facedown.web.socket_binding import PlaySockets
from facedown.web.upgrades import upgrading
from facedown.worker import limits
from facedown.worker.context import WorkerContext
from facedown.worker.health import Health
from facedown.worker.services import Service

DRAIN_SECONDS = 3
KEEP_ALIVE_SECONDS = 75  # longer than a proxy's, so that it is the proxy that hangs up

logger = structlog.get_logger()


@asynccontextmanager
async def serving_http(
    worker: WorkerContext, services: Sequence[Service], health: Health
) -> AsyncIterator[int]:
    """Serves inside the block, and yields the port. Raises OSError if the port or the TLS files won't do.

    End the services' streams before leaving the block, or they are cut off after DRAIN_SECONDS.
    """
    settings = worker.settings
    mimetypes.add_type("text/javascript", ".js")  # some systems say otherwise, and browsers then refuse it
    logging.getLogger("uvicorn").handlers = [ErrorLog(logging.ERROR)]
    logging.getLogger("uvicorn").propagate = False
    sockets = PlaySockets(worker, services)
    config = uvicorn.Config(
        site(worker, services, health),
        interface="asgi3",
        lifespan="off",
        http=Protocol,
        ws=upgrading(sockets.accept),
        log_config=None,
        access_log=False,
        proxy_headers=False,  # the `proxies` setting decides whom to believe
        server_header=False,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    config.load()
    with _listener(settings.host, settings.http_port or 0) as listener:
        server = Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            await asyncio.gather(serving, sockets.finish(DRAIN_SECONDS - 1))


def _listener(address: str, port: int) -> socket.socket:
    if ":" in address:
        return socket.create_server((address, port), family=socket.AF_INET6, dualstack_ipv6=address == "::")
    return socket.create_server((address, port))


class Protocol(H11Protocol):
    """uvicorn itself waits for ever for a connection's first request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._silence = asyncio.get_running_loop().call_later(limits.SILENT_SECONDS, self._close_if_silent)

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence.cancel()
        super().connection_lost(exc)

    def _close_if_silent(self) -> None:
        if self.cycle is None and self.transport.get_protocol() is self:  # or it is a WebSocket by now
            self.transport.close()


class Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the worker, which stops this server itself."""
        yield


class ErrorLog(logging.Handler):
    """Passes uvicorn's errors to the worker's log, which leaves out an exception's message."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        logger.error("the HTTP server failed", what=str(record.msg).strip(), exc_info=error)
