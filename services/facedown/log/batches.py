"""One Redis call, and so one fsync, for all the work that is ready. Nothing waits when Redis is idle."""

import asyncio
from typing import Any, NamedTuple

from pydantic_core import to_json

from facedown.log.functions import LIBRARY
from facedown.log.node import Command, Node
from facedown.log.servers import Servers

LARGEST = 500  # items a call


class Item(NamedTuple):
    shard: str
    keys: tuple[str, ...]
    arguments: tuple[object, ...]
    reply: asyncio.Future[Any]


class Batches:
    """Calls to one Redis function, with one call in flight to each node."""

    def __init__(self, servers: Servers, function: str, caller: str, confirm: bool = True) -> None:
        self._servers = servers
        self._function = f"{LIBRARY}_{function}"
        self._caller = caller
        self._confirm = confirm
        self._queues: dict[Node, list[Item]] = {}
        self._senders: set[asyncio.Task[None]] = set()

    def submit(self, shard: str, keys: tuple[str, ...], *arguments: object) -> asyncio.Future[Any]:
        loop = asyncio.get_running_loop()
        node = self._servers.node(shard)
        if node not in self._queues:
            self._queues[node] = []
            sender = loop.create_task(self._send_all(node))
            self._senders.add(sender)
            sender.add_done_callback(self._senders.discard)
        item = Item(shard, keys, arguments, loop.create_future())
        self._queues[node].append(item)
        return item.reply

    async def _send_all(self, node: Node) -> None:
        queue = self._queues[node]
        try:
            while batch := queue[:LARGEST]:
                del queue[:LARGEST]
                try:
                    await self._send(batch)
                except Exception as error:
                    # Those that queued behind a failure fail with it, or each would wait out a time-out.
                    for item in batch + queue:
                        if not item.reply.done():
                            item.reply.set_exception(error)
                    queue.clear()
        finally:
            del self._queues[node]

    async def _send(self, batch: list[Item]) -> None:
        slots: dict[str, list[Item]] = {}
        for item in batch:
            slots.setdefault(self._servers.slot(item.shard), []).append(item)
        calls = map(self._call, slots.values())
        answers = await self._servers.run(batch[0].shard, *calls, confirm=self._confirm)
        for items, replies in zip(slots.values(), answers, strict=True):
            for item, reply in zip(items, replies, strict=True):
                if not item.reply.done():
                    item.reply.set_result(reply)

    def _call(self, items: list[Item]) -> Command:
        keys = {key for item in items for key in item.keys}
        return (
            "FCALL",
            self._function,
            len(keys),
            *keys,
            to_json([item.arguments for item in items]),
            self._caller,
        )
