"""One Redis primary: its connections and its clock."""

import time
from collections.abc import Sequence
from typing import Any, TypeAlias

from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from facedown.table.refusals import Refusal

Command: TypeAlias = tuple[str | bytes | int, ...]

SILENCE = 2000  # ms without a word from Redis that count as an outage

# redis-py must never send a command again by itself: only the caller knows whether that is safe.
CONNECTION: dict[str, Any] = {
    "protocol": 2,
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": 3,
    "socket_connect_timeout": 1,
    "max_connections": 10_000,
}


def unavailable(why: object) -> Refusal:
    return Refusal("STORE_UNAVAILABLE", f"The host cannot use its store just now ({why}). Try again.")


def _monotonic() -> int:
    return time.monotonic_ns() // 1_000_000


class Clock:
    """Redis's TIME in ms, carried forward between replies. It may lag a little, but never runs ahead."""

    def __init__(self) -> None:
        self._offset = time.time_ns() // 1_000_000 - _monotonic()
        self._heard: int | None = None
        self.steady_since = 0  # when the present unbroken contact began

    def now(self) -> int:
        return _monotonic() + self._offset

    def hear(self, redis_time: int, sent: int) -> None:
        """Redis read `redis_time` at some moment since `sent`."""
        received = _monotonic()
        if self._heard is None or received - self._heard > SILENCE:
            self._offset, self.steady_since = redis_time - received, redis_time
        self._offset = min(max(self._offset, redis_time - received), redis_time - sent)
        self._heard = received

    def lose(self) -> None:
        self._heard = None


class Node:
    def __init__(self, pool: ConnectionPool) -> None:
        self.pool = pool
        self.clock = Clock()

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """Raw replies from one connection, in order. A command that Redis refused gives its error."""
        sent = _monotonic()
        try:
            connection = await self.pool.get_connection()  # type: ignore[no-untyped-call]
            try:
                await connection.send_packed_command(connection.pack_commands([*commands, ("TIME",)]), False)
                *replies, now = [await _reply(connection) for _ in range(len(commands) + 1)]
            except BaseException:
                await connection.disconnect(nowait=True)  # replies may still be on their way
                raise
            finally:
                await self.pool.release(connection)
            if isinstance(now, ResponseError):
                raise now
        except (RedisError, OSError) as error:
            self.clock.lose()
            raise unavailable(type(error).__name__) from error
        self.clock.hear(int(now[0]) * 1000 + int(now[1]) // 1000, sent)
        return replies


async def _reply(connection: Any) -> Any:
    try:
        return await connection.read_response()
    except ResponseError as error:
        return error
