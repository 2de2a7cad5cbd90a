"""Hints that another process has appended to a table. One may be lost, so nothing relies on them."""

import asyncio
from collections.abc import AsyncIterator

from redis.asyncio import Redis
from redis.exceptions import RedisError

from facedown.log.names import HOST
from facedown.log.servers import Servers

PAUSE = 0.2  # seconds before subscribing again


async def hints(servers: Servers, channel: str) -> AsyncIterator[str]:
    """Table ids, for ever."""
    while True:
        node = servers.node(HOST)
        try:
            async with Redis(connection_pool=node.pool).pubsub(ignore_subscribe_messages=True) as subscriber:
                await subscriber.subscribe(channel)
                while node is servers.node(HOST):
                    if message := await subscriber.get_message(timeout=1):
                        for table_id in message["data"].decode().split():
                            yield table_id
        except (RedisError, OSError):
            await asyncio.sleep(PAUSE)
