"""Hands a connection that asks for a WebSocket from uvicorn to picows.

picows offers only servers with a port of their own, so this uses the protocol class behind them, which it
does not export. pyproject.toml holds it to the minor version that tests/web/test_sockets.py has tried.
"""

import asyncio
import logging
import re
from collections.abc import Callable
from typing import Any, cast

from picows import WSAutoPingStrategy, WSUpgradeRequest, WSUpgradeResponseWithListener
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from facedown.worker.limits import LARGEST_MESSAGE

Accept = Callable[[WSUpgradeRequest, str], WSUpgradeResponseWithListener]  # also given the peer's address

LARGEST_READ = 16 * 1024  # bytes: their frames are all parsed before the event loop goes on
PING_AFTER, PONG_WITHIN = 60, 20  # seconds, as for gRPC's keepalive

_CONNECTION = re.compile(rb"\r\nconnection:[^\r]*", re.IGNORECASE)
_unheard = logging.Logger("picows", logging.CRITICAL)  # it would log each client's faults as errors


class Frames(WSProtocol):  # type: ignore[misc]
    def get_buffer(self, size_hint: int) -> memoryview:
        return cast(memoryview, WSProtocol.get_buffer(self, size_hint)[:LARGEST_READ])


def upgrading(accept: Accept) -> type[asyncio.Protocol]:
    """A class for uvicorn's `ws` setting. uvicorn gives it the connection, and then the request's head."""

    class Upgrade(asyncio.Protocol):
        def __init__(self, **_: object) -> None:
            pass

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            self._transport = transport

        def data_received(self, data: bytes) -> None:
            # uvicorn has found "upgrade" in it. picows refuses a list, such as "keep-alive, Upgrade".
            data = _CONNECTION.sub(b"\r\nconnection: upgrade", data)
            peer = self._transport.get_extra_info("peername")
            if not peer or len(data) > LARGEST_READ:
                return self._transport.close()
            frames = _frames(lambda request: accept(request, peer[0]), len(data))
            self._transport.set_protocol(frames)
            frames.connection_made(self._transport)
            frames.get_buffer(-1)[: len(data)] = data
            frames.buffer_updated(len(data))
            return None

    return Upgrade


def _frames(accept: Callable[[WSUpgradeRequest], WSUpgradeResponseWithListener], head_size: int) -> Any:
    return Frames(
        host_port=None,
        ws_path=None,
        is_client_side=False,
        ws_listener_factory=accept,
        logger=_unheard,
        disconnect_on_exception=True,
        websocket_handshake_timeout=None,
        enable_auto_ping=True,
        auto_ping_idle_timeout=PING_AFTER,
        auto_ping_reply_timeout=PONG_WITHIN,
        auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
        enable_auto_pong=False,  # it would answer a client that does not read, without bound
        max_frame_size=LARGEST_MESSAGE,
        extra_headers=None,
        read_buffer_init_size=head_size + 2048,
    )
