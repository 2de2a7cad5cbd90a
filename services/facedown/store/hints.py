"""Hints that another process has appended to a stream. One may be lost, so nothing relies on them."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from redis.exceptions import RedisError

from facedown.store.names import HOST
from facedown.store.node import TIMEOUT
from facedown.store.servers import Servers

PAUSE = 0.2  # seconds before subscribing again
QUIET = 1  # seconds without a hint, after which the connection has to show that it is alive


async def hints(servers: Servers, channel: str) -> AsyncIterator[str]:
    """Stream ids, for ever. One subscription is enough: a Cluster passes messages on to all of its nodes."""
    while True:
        node = servers.node(HOST)
        connection = node.pool.make_connection()  # type: ignore[no-untyped-call]
        try:
            await _ask(connection, "SUBSCRIBE", channel)
            while node is servers.node(HOST):
                message = await connection.read_response(timeout=QUIET) or await _ask(connection, "PING")
                if message[0] == b"message":
                    for stream_id in message[2].decode(errors="replace").split():
                        yield stream_id
        except (RedisError, OSError):
            await asyncio.sleep(PAUSE)
        finally:
            await connection.disconnect(nowait=True)


async def _ask(connection: Any, *command: str) -> Any:
    async with asyncio.timeout(TIMEOUT):
        await connection.send_command(*command)
        return await connection.read_response()
