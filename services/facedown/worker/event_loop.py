"""A worker's event loop: uvloop, less the idle turns that grpc.aio would have it make."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import uvloop

GRPC_READER = "PollerCompletionQueue._handle_events"


class EventLoop(uvloop.Loop):
    """grpc.aio's thread sends a byte for each event that it queues. Its reader handles the whole queue but
    takes one byte, so each other byte would cost a turn of the loop. Any other reader is left as it is.
    """

    def add_reader(self, fd: Any, callback: Any, *args: Any) -> None:  # type: ignore[override]
        reader = getattr(getattr(callback, "func", None), "__qualname__", "")
        if reader == GRPC_READER and isinstance(fd, socket.socket):
            super().add_reader(fd, _skip_to_last_byte, fd, callback, *args)
        else:
            super().add_reader(fd, callback, *args)


def _skip_to_last_byte(wakeups: socket.socket, callback: Callable[..., object], *args: Any) -> None:
    with suppress(BlockingIOError):
        if (waiting := len(wakeups.recv(4096, socket.MSG_PEEK))) > 1:
            wakeups.recv(waiting - 1)
    callback(*args)
