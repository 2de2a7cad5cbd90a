"""Sends the appends and reads that are ready in one Redis call, with one fsync. A lone one goes at once."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json
from redis.exceptions import ResponseError

from facedown.store.functions import LIBRARY
from facedown.store.node import Command, Node
from facedown.store.servers import Servers, did_not_run, refusal_for

MOST_ITEMS = 500  # items a batch
PAUSE, MOST_PAUSES = 0.001, 10  # seconds, and how many of them a call may wait for more items


@dataclass(slots=True)
class Item:
    function: str
    shard: str
    keys: Sequence[str]
    arguments: Sequence[object]
    reply: asyncio.Future[Any]


@dataclass(slots=True)
class Queue:
    items: list[Item] = field(default_factory=list)
    waiters: list[asyncio.Future[None]] = field(default_factory=list)  # each adds an item when woken

    async def wake_waiters(self) -> None:
        for waiter in self.waiters:
            if not waiter.done():
                waiter.set_result(None)
        self.waiters.clear()
        await asyncio.sleep(0)  # lets them run

    async def wait_for_more(self) -> None:
        """A call to Redis costs more than an append, so a batch waits while this process has other work."""
        for _ in range(MOST_PAUSES):
            worked = time.thread_time()
            await asyncio.sleep(PAUSE)
            if time.thread_time() - worked < PAUSE / 2 or len(self.items) + len(self.waiters) >= MOST_ITEMS:
                return


class Batches:
    """Work for our Redis functions, with one batch in flight to each node."""

    def __init__(self, servers: Servers, caller: str, confirm: bool = True) -> None:
        self._servers = servers
        self._caller = caller
        self._confirm = confirm
        self._is_busy = False  # the last batch had more than one item
        self._queues: dict[Node, Queue] = {}
        self._senders: set[asyncio.Task[None]] = set()

    def submit(
        self, function: str, shard: str, keys: Sequence[str], *arguments: object
    ) -> asyncio.Future[Any]:
        item = Item(function, shard, keys, (len(keys), *arguments), asyncio.Future())
        self._queue(shard).items.append(item)
        return item.reply

    def next_batch(self, shard: str) -> asyncio.Future[None] | None:
        """Under load, a future that is done just before the next batch is sent.

        Writers that wait for it prepare their items back to back, which keeps that code in the CPU's caches.
        """
        if not self._is_busy:
            return None
        waiter: asyncio.Future[None] = asyncio.Future()
        self._queue(shard).waiters.append(waiter)
        return waiter

    def _queue(self, shard: str) -> Queue:
        node = self._servers.node(shard)
        if node not in self._queues:
            self._queues[node] = Queue()
            self._spawn(self._send_all(node))
        return self._queues[node]

    def _spawn(self, sending: Coroutine[Any, Any, None]) -> None:
        sender = asyncio.create_task(sending)
        self._senders.add(sender)
        sender.add_done_callback(self._senders.discard)

    async def _send_all(self, node: Node) -> None:
        queue = self._queues[node]
        try:
            while queue.items or queue.waiters:
                if self._is_busy:
                    await queue.wait_for_more()
                if queue.waiters:
                    await queue.wake_waiters()
                batch, queue.items = queue.items[:MOST_ITEMS], queue.items[MOST_ITEMS:]
                try:
                    if batch:
                        await self._send(node, batch)
                    self._is_busy = len(batch) + len(queue.items) + len(queue.waiters) > 1
                except Exception as error:
                    # Queued items fail too, or each later batch would wait for a time-out of its own.
                    _fail(batch + queue.items, error)
                    queue.items, self._is_busy = [], False
        finally:
            del self._queues[node]

    async def _send(self, node: Node, batch: list[Item]) -> None:
        calls: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in batch:
            calls[item.function, self._servers.slot(item.shard)].append(item)
        answers = await self._servers.attempt(node, list(map(self._call, calls.values())), self._confirm)
        for items, answer in zip(calls.values(), answers, strict=True):
            if not isinstance(answer, ResponseError):
                _answer(items, answer)
            elif did_not_run(answer):
                self._spawn(self._send_redirected(items))
            else:
                _fail(items, refusal_for(answer))

    async def _send_redirected(self, items: list[Item]) -> None:
        """For items whose Cluster slot is moving. It runs apart, so that the other batches do not wait."""
        try:
            [answer] = await self._servers.run(items[0].shard, self._call(items), confirm=self._confirm)
            _answer(items, answer)
        except Exception as error:
            _fail(items, error)

    def _call(self, items: list[Item]) -> Command:
        keys = [key for item in items for key in item.keys]
        arguments = to_json([item.arguments for item in items])
        return "FCALL", f"{LIBRARY}_{items[0].function}", len(keys), *keys, arguments, self._caller


def _answer(items: list[Item], replies: list[Any]) -> None:
    for item, reply in zip(items, replies, strict=True):
        if not item.reply.done():
            item.reply.set_result(reply)


def _fail(items: list[Item], error: Exception) -> None:
    for item in items:
        if not item.reply.done():
            item.reply.set_exception(error)
