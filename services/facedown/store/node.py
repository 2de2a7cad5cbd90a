"""One Redis primary: its connections and its clock."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import hiredis
from redis.asyncio import Connection, ConnectionPool, SSLConnection, UnixDomainSocketConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ReadOnlyError, RedisError, ResponseError

from facedown.store.urls import Address, RedisUrl, wrong_kind
from facedown.table.refusals import Refusal

Command: TypeAlias = tuple[str | bytes | int, ...]

_pack: Callable[[Any], bytes] = hiredis.pack_command  # redis-py's own copies each argument first

OLDEST_REDIS = 7  # the first Redis with functions
TIMEOUT = 3  # seconds for one reply
RENEW_TIMEOUT_EVERY = (
    0.05  # seconds; the time-out of a pipeline is restarted after a reply at most this often
)
HANDSHAKES = 2  # of TLS, at once with one server
OUTAGE = 2000  # ms without a word from Redis that count as an outage

# redis-py must never send a command again by itself: only the caller knows whether that is safe.
CONNECTION: dict[str, Any] = {
    "protocol": 2,
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": None,  # on Python 3.11 it can swallow a cancellation; `exchange` has its own time-out
    "socket_connect_timeout": 1,
    "max_connections": 10_000,
}


class WrongServer(RedisError):
    """The server is not of the kind or version that is needed."""


def unavailable(why: object) -> Refusal:
    return Refusal("STORE_UNAVAILABLE", f"The host cannot use its store just now ({why}). Try again.")


def _monotonic() -> int:
    return time.monotonic_ns() // 1_000_000


class Clock:
    """Redis's TIME in ms, carried forward between replies. It may lag a little, but never runs ahead."""

    def __init__(self) -> None:
        self._offset = time.time_ns() // 1_000_000 - _monotonic()
        self._heard: int | None = None
        self._steady_since = 0

    @property
    def steady_since(self) -> int:
        """When the present unbroken contact began; without contact, now."""
        silent = self._heard is None or _monotonic() - self._heard > OUTAGE
        return self.now() if silent else self._steady_since

    def now(self) -> int:
        return _monotonic() + self._offset

    def update(self, redis_time: int, sent: int) -> None:
        """Redis read `redis_time` at some moment since `sent`."""
        received = _monotonic()
        if self._heard is None or received - self._heard > OUTAGE:
            self._offset, self._steady_since = redis_time - received, redis_time
        self._offset = min(max(self._offset, redis_time - received), redis_time - sent)
        self._heard = received

    def lose_contact(self) -> None:
        self._heard = None


class Node:
    def __init__(self, url: RedisUrl, address: Address) -> None:
        self.address = address
        self.pool = connections(url, address, db=url.db, redis_connect_func=self._check_server, **url.login)
        self.clock = Clock()
        self._mode = "cluster" if url.kind == "cluster" else "standalone"

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """As `exchange`, but a failure is raised as the Refusal STORE_UNAVAILABLE."""
        sent = _monotonic()
        try:
            *replies, now = await exchange(self.pool, [*commands, ("TIME",)])
            if isinstance(now, ResponseError):
                raise now
        except (RedisError, OSError) as error:
            self.clock.lose_contact()
            raise unavailable(type(error).__name__) from error
        self.clock.update(int(now[0]) * 1000 + int(now[1]) // 1000, sent)
        return replies

    async def close(self) -> None:
        with suppress(RedisError, OSError):
            await self.pool.aclose()

    async def _check_server(self, connection: Any) -> None:
        """On every new connection, since a demoted primary would answer reads from a stale copy."""
        await connection.on_connect()
        await connection.send_command("HELLO", 2)
        hello = as_dict(await connection.read_response())
        if (mode := hello[b"mode"].decode()) != self._mode:
            raise WrongServer(wrong_kind(mode))
        if int(hello[b"version"].split(b".")[0]) < OLDEST_REDIS:
            raise WrongServer(
                f"The server is version {hello[b'version'].decode()}; {OLDEST_REDIS}.0 is needed."
            )
        if hello[b"role"] != b"master":
            raise ReadOnlyError("The server is a replica, not a primary.")


class _TlsConnection(SSLConnection):
    """Handshakes take turns. In a burst they would share the CPU until all timed out, on every try."""

    def __init__(self, turns: asyncio.Semaphore, **options: Any) -> None:
        super().__init__(**options)
        self._turns = turns

    async def connect(self) -> None:
        if not self.is_connected:
            async with self._turns:
                await super().connect()  # type: ignore[no-untyped-call]


def connections(url: RedisUrl, address: Address, **options: Any) -> ConnectionPool:
    options = CONNECTION | options
    if address.port is None:
        return ConnectionPool(UnixDomainSocketConnection, path=address.host, **options)
    options |= {"host": address.host, "port": address.port}
    if url.tls is None:
        return ConnectionPool(Connection, **options)
    return ConnectionPool(_TlsConnection, turns=asyncio.Semaphore(HANDSHAKES), **options, **url.tls)


async def exchange(pool: ConnectionPool, commands: Sequence[Command], timeout: float = TIMEOUT) -> list[Any]:
    """Raw replies from one connection, in order. A command that Redis refused gives its error."""
    replies, loop = [], asyncio.get_running_loop()
    async with asyncio.timeout(timeout) as limit:
        connection = await pool.get_connection()  # type: ignore[no-untyped-call]
        try:
            await connection.send_packed_command(b"".join(map(_pack, commands)), False)
            renewed = loop.time()
            for _ in commands:
                replies.append(await _reply(connection))
                if (now := loop.time()) > renewed + RENEW_TIMEOUT_EVERY:
                    limit.reschedule(now + timeout)
                    renewed = now
        except BaseException:
            await connection.disconnect(nowait=True)  # replies may still be on their way
            raise
        finally:
            await pool.release(connection)
    return replies


async def _reply(connection: Any) -> Any:
    try:
        return await connection.read_response()
    except ReadOnlyError:
        raise  # so that the connection is dropped: the host's name may lead to the new primary by now
    except ResponseError as error:
        return error


def as_dict(reply: list[Any]) -> dict[bytes, Any]:
    return dict(zip(reply[::2], reply[1::2], strict=True))
