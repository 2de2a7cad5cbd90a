"""Calls and streams that outlive a worker: a failed try is made again, at the next address."""

import asyncio
import random
import re
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from grpc import StatusCode

from facedown.client.errors import Refused, Unreachable, error_of

R = TypeVar("R", bound=Message)

DEFAULT_SERVER = "127.0.0.1:50051"
LONGEST_PAUSE = 0.5  # seconds between two rounds of the addresses
LONGEST_TRY = 60.0  # seconds; the doubling of a call's deadline stops here

THIS_MACHINE = re.compile(
    r"(dns:/*|ipv[46]:)?(([\w.-]+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])(:\d+)?", re.IGNORECASE
)

CHANNEL_OPTIONS = (
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.min_reconnect_backoff_ms", 3000),  # despite its name, the time allowed for connecting
    ("grpc.keepalive_time_ms", 2000),  # a stopped process keeps its sockets open, but answers no ping
    ("grpc.keepalive_timeout_ms", 3000),
    ("grpc.http2.ping_timeout_ms", 3000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", 256 * 1024 * 1024),
    ("grpc.use_local_subchannel_pool", 1),
)

# Codes that a broken connection or a proxy gives. They are retried, unless the host added a reason.
_TRANSPORT_CODES = (
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.CANCELLED,
    StatusCode.INTERNAL,
    StatusCode.UNKNOWN,
)


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    patience: float = 30  # how long to keep trying before Unreachable
    deadline: float = 3  # for a call's first try; doubled after each that runs out
    silence: float = 25  # a stream with no update or heartbeat for this long is opened again


def new_request_id() -> str:
    return secrets.token_urlsafe(18)


class Connection:
    def __init__(self, servers: str | Sequence[str], tls: bool, ca: bytes | None, timing: Timing) -> None:
        self.addresses = servers.replace(",", " ").split() if isinstance(servers, str) else list(servers)
        if not self.addresses:
            raise ValueError("Name at least one server, as HOST:PORT.")
        self.timing = timing
        self.retrying: set[object] = set()  # the calls and streams that are now trying again
        self._credentials = grpc.ssl_channel_credentials(ca) if tls or ca else None
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._current = 0

    @property
    def address(self) -> str:
        """Where the next call goes."""
        return self.addresses[self._current]

    def fail_over(self, failed: str) -> None:
        """Switches to the next address, once however many calls failed at this one."""
        if failed == self.address:
            self._current = (self._current + 1) % len(self.addresses)

    async def close(self) -> None:
        while self._channels:
            await self._channels.popitem()[1].close()

    async def call(self, request: Message, response: type[R], token: str = "", player: str = "") -> R:
        """Any unary RPC. An empty `request_id` is filled in, so that every try is the same write.

        `player` is a player's token, for a call that needs one beside another token.
        """
        if getattr(request, "request_id", None) == "":
            request = _with_request_id(request)
        data = request.SerializeToString()
        metadata = _metadata(token, getattr(request, "table_id", ""), player)
        deadline = self.timing.deadline
        with _Retries(self) as retries:
            while True:
                address = self.address
                rpc: Any = self._channel(address).unary_unary(_path(request.DESCRIPTOR))
                try:
                    return response.FromString(await rpc(data, metadata=metadata, timeout=deadline))
                except grpc.aio.AioRpcError as error:
                    if error.code() is StatusCode.DEADLINE_EXCEEDED:
                        deadline = max(deadline, min(2 * deadline, LONGEST_TRY))
                    await retries.failed(address, error)

    def stream(self, request: Callable[[], Message], response: type[R], token: str = "") -> AsyncGenerator[R]:
        """Any RPC that streams its responses. `request` is called for each try, so that it can resume."""

        def start(channel: grpc.aio.Channel) -> Any:
            message = request()
            rpc: Any = channel.unary_stream(_path(message.DESCRIPTOR))
            metadata = _metadata(token, getattr(message, "table_id", ""))
            return rpc(message.SerializeToString(), metadata=metadata)

        return self._read(start, response)

    def two_way(
        self,
        request: type[Message],
        batches: Callable[[], AsyncIterator[bytes]],
        response: type[R],
        table_id: str,
    ) -> AsyncGenerator[R]:
        """Any two-way RPC. `batches` is called for each try, and gives serialized requests."""

        def start(channel: grpc.aio.Channel) -> Any:
            rpc: Any = channel.stream_stream(_path(request.DESCRIPTOR))
            return rpc(batches(), metadata=_metadata("", table_id))

        return self._read(start, response)

    async def _read(self, start: Callable[[grpc.aio.Channel], Any], response: type[R]) -> AsyncGenerator[R]:
        with _Retries(self) as retries:
            while True:
                address = self.address
                call = start(self._channel(address))
                try:
                    while True:
                        async with asyncio.timeout(self.timing.silence):
                            data = await call.read()
                        if not isinstance(data, bytes):
                            return
                        retries.reset()
                        yield response.FromString(data)
                except TimeoutError:
                    retries.reset()
                    self.fail_over(address)
                except grpc.aio.AioRpcError as error:
                    await retries.failed(address, error)
                finally:
                    call.cancel()

    def _channel(self, address: str) -> grpc.aio.Channel:
        if address not in self._channels:
            # gRPC would send even these through `https_proxy`, which has a loopback of its own.
            options = (*CHANNEL_OPTIONS, ("grpc.enable_http_proxy", int(not THIS_MACHINE.fullmatch(address))))
            self._channels[address] = (
                grpc.aio.secure_channel(address, self._credentials, options)
                if self._credentials
                else grpc.aio.insecure_channel(address, options)
            )
        return self._channels[address]


class _Retries:
    """One call's failures in a row. Every address is tried before any pause, and before giving up."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._failures = 0
        self._since = 0.0

    def __enter__(self) -> "_Retries":
        return self

    def __exit__(self, *_: object) -> None:
        self.reset()

    def reset(self) -> None:
        self._failures = 0
        self._connection.retrying.discard(self)

    async def failed(self, address: str, error: grpc.aio.AioRpcError) -> None:
        """Returns when it is time for the next try, or raises."""
        connection, code, details = self._connection, error.code(), error.details() or ""
        reason = str(dict(tuple(error.trailing_metadata() or ())).get("facedown-reason", ""))
        if code is not StatusCode.UNAVAILABLE and (reason or code not in _TRANSPORT_CODES):
            raise error_of(code, reason, details) from None
        if not self._failures:
            self._since = time.monotonic()
        self._failures += 1
        connection.retrying.add(self)
        connection.fail_over(address)
        rounds, rest = divmod(self._failures, len(connection.addresses))
        if rounds and time.monotonic() - self._since >= connection.timing.patience:
            message = details if reason else f"Nobody answers at {', '.join(connection.addresses)}."
            raise Unreachable(StatusCode.UNAVAILABLE, reason or "UNREACHABLE", message) from error
        if not rest:
            await asyncio.sleep(min(0.05 * rounds, LONGEST_PAUSE) * random.uniform(0.5, 1))


def _with_request_id(request: Any) -> Message:
    copy: Message = type(request)(request_id=new_request_id())
    copy.MergeFrom(request)
    return copy


@cache
def _path(request: Descriptor) -> str:
    """The gRPC path of the RPC that takes this request. No two RPCs share a request type."""
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request:
                return f"/{service.full_name}/{method.name}"
    raise TypeError(f"{request.full_name} is not the request of any RPC.")


def _metadata(token: str, table_id: str, player: str = "") -> list[tuple[str, str]]:
    if not (_fits_header(token) and _fits_header(player)):
        raise Refused(
            StatusCode.UNAUTHENTICATED, "WRONG_TOKEN", "That token has characters that no token has."
        )
    metadata = [("authorization", f"Bearer {token or player}")] if token or player else []
    if token and player:
        metadata.append(("facedown-player", player))
    if table_id and _fits_header(table_id):
        metadata.append(("facedown-table", table_id))
    return metadata


def _fits_header(text: str) -> bool:
    return text.isascii() and text.isprintable() and len(text) <= 1024
