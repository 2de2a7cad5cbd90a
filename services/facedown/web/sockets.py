"""One WebSocket, as binary messages in both directions. Neither side can outrun the other."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from facedown.table.refusals import Refusal
from facedown.wire.errors import CODES
from facedown.worker.limits import LARGEST_MESSAGE
from facedown.worker.scheduler import Scheduler

FEW_FRAMES = 64  # that are taken in a row before the rest wait for a slice
REFUSED = 4000  # a close code, to which the gRPC status code is added
LONGEST_REASON = 123  # bytes that fit in a close frame
LINGER = 2  # seconds that a client has to answer a close frame

BINARY = WSMsgType.BINARY


class Socket(WSListener):
    def __init__(self, scheduler: Scheduler, serve: Callable[["Socket"], asyncio.Task[None]]) -> None:
        self._scheduler, self._serve = scheduler, serve
        self._frames: deque[tuple[WSMsgType, bool, bytes]] = deque()  # each one's type, `fin` and payload
        self._reader: asyncio.Future[None] | None = None  # waits for a frame
        self._writable = asyncio.Event()
        self._writable.set()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport, self._connection = transport, transport.underlying_transport
        self._serving = self._serve(self)

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == WSMsgType.CLOSE:
            self._hang_up(WSCloseCode.OK)
        elif frame.rsv1 or frame.rsv2 or frame.rsv3:
            self._hang_up(WSCloseCode.PROTOCOL_ERROR)
        elif not transport.is_close_frame_sent:
            self._frames.append((frame.msg_type, frame.fin, frame.get_payload_as_bytes()))
            if self._reader is None:
                self._connection.pause_reading()
            elif not self._reader.done():
                self._reader.set_result(None)
            elif len(self._frames) > FEW_FRAMES:
                self._connection.pause_reading()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._serving.cancel()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    async def messages(self) -> AsyncIterator[bytes]:
        """Joins fragments, and answers pings."""
        begun: bytearray | None = None
        in_a_row = 0
        while True:
            if not self._frames:
                await self._next_frames()
                in_a_row = 0
            elif (in_a_row := in_a_row + 1) >= FEW_FRAMES:
                await self._scheduler.pace()
            kind, is_last, payload = self._frames.popleft()
            if kind == BINARY and is_last and begun is None:
                yield payload
            elif kind == WSMsgType.PING:
                await self._writable.wait()
                self.offer(payload, WSMsgType.PONG)
            elif kind == (BINARY if begun is None else WSMsgType.CONTINUATION):
                begun = begun or bytearray()
                begun += payload
                if len(begun) > LARGEST_MESSAGE:
                    raise Refusal("LIMIT_REACHED", f"A message has at most {LARGEST_MESSAGE:,} bytes.")
                if is_last:
                    yield bytes(begun)
                    begun = None
            elif kind != WSMsgType.PONG:
                raise Refusal("BAD_REQUEST", "Send each PlayRequest as one binary message of protobuf.")

    def offer(self, message: bytes, kind: WSMsgType = BINARY) -> bool:
        """Sends it, unless the client has yet to read what was sent before."""
        if not self._writable.is_set():
            return False
        # picows writes to the file descriptor, which another connection may have once this one is closing.
        if not self._connection.is_closing():
            self._transport.send(kind, message)
        return True

    async def send(self, message: bytes) -> None:
        while not self.offer(message):
            await self._writable.wait()

    async def close(self, refusal: Refusal) -> None:
        """Reads on for a while: hanging up on unread bytes could cost the client the reason."""
        reason = f"{refusal.reason}: {refusal.message}".encode()[:LONGEST_REASON].decode(errors="ignore")
        code = REFUSED + CODES[refusal.reason].value[0]
        if self._connection.is_closing():
            return
        self._transport.send_close(code, reason.encode())  # type: ignore[arg-type]
        self._connection.resume_reading()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._transport.wait_disconnected(), LINGER)

    def cut(self) -> None:
        self._transport.disconnect(graceful=False)

    def _hang_up(self, code: WSCloseCode) -> None:
        if not self._connection.is_closing():
            self._transport.send_close(code)
            self._transport.disconnect(graceful=not self._connection.get_write_buffer_size())

    async def _next_frames(self) -> None:
        self._reader = asyncio.Future()
        self._connection.resume_reading()
        await self._reader
        self._reader = None
