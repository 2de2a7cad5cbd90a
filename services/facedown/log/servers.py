"""The Redis deployment behind one URL."""

from collections.abc import Sequence
from typing import Any

from redis.asyncio import ConnectionPool
from redis.exceptions import ResponseError

from facedown.log import functions
from facedown.log.names import key
from facedown.log.node import CONNECTION, Command, Node, unavailable

REPLICA_PATIENCE = 2000  # ms


class Servers:
    """A standalone Redis. Every failure is raised as the Refusal STORE_UNAVAILABLE."""

    def __init__(self, url: str, replicas: int = 0) -> None:
        self.replicas = replicas
        self._node = Node(ConnectionPool.from_url(url, **CONNECTION))

    async def connect(self) -> None:
        await self._node.send([])

    async def close(self) -> None:
        await self._node.pool.aclose()

    def node(self, tag: str) -> Node:
        """The primary that holds the keys with this hash tag."""
        return self._node

    def slot(self, tag: str) -> str:
        """Tags with the same slot may be named in one command."""
        return ""

    async def run(self, tag: str, *commands: Command, confirm: bool = True) -> list[Any]:
        """Replies to commands for the node of `tag`.

        With `confirm`, all that they wrote or read has reached the required replicas.
        """
        node = self.node(tag)
        # WAIT covers only its own connection's writes, so a reader has to write something first.
        fence: Sequence[Command] = ()
        if confirm and self.replicas:
            fence = (("SET", key(tag, "fence"), 1), ("WAIT", self.replicas, REPLICA_PATIENCE))
        replies = await node.send([*commands, *fence])
        if all(map(functions.is_missing, replies[: len(commands)])) and commands:
            replies = (await node.send([functions.LOAD, *commands, *fence]))[1:]
        for reply in replies:
            if isinstance(reply, ResponseError):
                node.clock.lose()
                raise unavailable(type(reply).__name__) from reply
        if fence and replies[-1] < self.replicas:
            node.clock.lose()
            raise unavailable(f"{replies[-1]} of {self.replicas} replicas confirmed")
        return replies[: len(commands)]


async def connect(url: str, replicas: int = 0) -> Servers:
    """Raises ValueError for a URL that cannot be used."""
    servers = Servers(url, replicas)
    await servers.connect()
    return servers
