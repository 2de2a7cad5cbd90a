"""The Redis deployment behind one URL: standalone, Sentinel or Cluster."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import structlog
from redis.exceptions import (
    AskError,
    MovedError,
    NoPermissionError,
    OutOfMemoryError,
    ResponseError,
    TryAgainError,
)

from facedown.store import functions
from facedown.store.names import HOST
from facedown.store.node import Command, Node, WrongServer, unavailable
from facedown.store.topology import TOPOLOGIES, address_of
from facedown.store.urls import BadUrl, RedisUrl, parse_url
from facedown.table.refusals import Refusal

REPLICA_TIMEOUT = 2000  # ms
MOVE_TIMEOUT = 1.0  # seconds for which commands wait for a slot that is on the move
MOVE_PAUSE = 0.025  # seconds between their tries
MOST_CALLS = 32  # outside the batches, each of which takes a connection
LONGEST_WAIT = 10  # seconds, to be one of them
CHECK_EVERY = 1.0  # seconds between looks at the primaries when all is well
RECHECK_AFTER = 0.1  # seconds from a failure to the next look

logger = structlog.get_logger()


def did_not_run(reply: object) -> bool:
    """Whether Redis refused the command before running it, so that it is safe to send again."""
    return isinstance(reply, AskError | TryAgainError) or functions.is_missing(reply)


def is_wrong_type(reply: object) -> bool:
    return isinstance(reply, ResponseError) and reply.status_code == "WRONGTYPE"


def refusal_for(error: ResponseError) -> Refusal:
    refusal = unavailable(_in_words(error))
    refusal.__cause__ = error
    return refusal


def _in_words(error: ResponseError) -> str:
    if isinstance(error, OutOfMemoryError):
        return "it is full"
    if str(error).startswith("MISCONF"):
        return "it cannot write to its disk"
    if isinstance(error, NoPermissionError) or str(error).startswith("unknown command"):
        return "it does not allow a command that is needed"
    return type(error).__name__


def is_full(refusal: Refusal) -> bool:
    return isinstance(refusal.__cause__, OutOfMemoryError)


class Servers:
    """Every failure is raised as the Refusal STORE_UNAVAILABLE; the commands may or may not have run."""

    def __init__(self, url: RedisUrl, replicas: int = 0) -> None:
        self.replicas = replicas
        self.probed: list[Refusal | None] = []  # for each primary, why it would not take a write, if so
        self._topology = TOPOLOGIES[url.kind](url)
        self._fence = (functions.FENCE, ("WAIT", replicas, REPLICA_TIMEOUT)) if replicas else ()
        self._has_failed = asyncio.Event()
        self._calls = asyncio.Semaphore(MOST_CALLS)
        self._background: list[asyncio.Task[None]] = []

    async def connect(self) -> None:
        await self._topology.refresh()
        # The first connection also loads TLS, which a busy machine may not do in time.
        with suppress(Refusal):
            await self.node(HOST).send([])
        await self.node(HOST).send([])
        self._background = list(map(asyncio.create_task, (self._follow_primaries(), self._keep_probing())))

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await self._topology.close()

    def node(self, tag: str) -> Node:
        """The primary that holds the keys with this hash tag."""
        return self._topology.primaries[tag]

    def slot(self, tag: str) -> str:
        """Tags with the same slot may be named in one command."""
        return self._topology.slots[tag]

    async def run(self, tag: str, *commands: Command, confirm: bool = True) -> list[Any]:
        """Replies to commands on keys with this hash tag. They follow their slot if none of them ran.

        With `confirm`, all that they wrote or read has reached the required replicas.
        """
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                await self._calls.acquire()
        except TimeoutError:
            raise unavailable("too many calls wait for it") from None
        try:
            return await self._run(tag, commands, confirm)
        finally:
            self._calls.release()

    async def _run(self, tag: str, commands: Sequence[Command], confirm: bool) -> list[Any]:
        node, asking, give_up = self.node(tag), False, time.monotonic() + MOVE_TIMEOUT
        while True:
            replies = await self.attempt(node, commands, confirm, asking)
            error = next((reply for reply in replies if isinstance(reply, ResponseError)), None)
            if error is None:
                return replies
            if not all(map(did_not_run, replies)) or time.monotonic() > give_up:
                raise refusal_for(error)
            if isinstance(error, MovedError) and not asking:
                self._topology.move(tag, address_of(error.host, error.port, node.address))
                node = self.node(tag)
            elif isinstance(error, AskError) and not asking:
                node, asking = self._topology.node_at(address_of(error.host, error.port, node.address)), True
            else:
                await asyncio.sleep(MOVE_PAUSE)
                node, asking = self.node(tag), False

    async def attempt(
        self, node: Node, commands: Sequence[Command], confirm: bool, asking: bool = False
    ) -> list[Any]:
        """As `run`, on one node and for any of its slots. A command that is refused gives its error."""
        try:
            replies = await self._send(node, (), commands, confirm, asking)
            if all(map(did_not_run, replies)) and any(map(functions.is_missing, replies)):
                replies = await self._send(node, (functions.LOAD,), commands, confirm, asking)
        except Refusal:
            self._note_outage(node)
            raise
        # One key that holds the wrong thing is no outage.
        if any(isinstance(reply, ResponseError) and not is_wrong_type(reply) for reply in replies):
            self._note_outage(node)
        return replies

    async def _send(
        self, node: Node, first: Sequence[Command], commands: Sequence[Command], confirm: bool, asking: bool
    ) -> list[Any]:
        if asking:
            commands = [each for command in commands for each in (("ASKING",), command)]
        fence = self._fence if confirm else ()
        replies = await node.send([*first, *commands, *fence])
        start, end = len(first), len(first) + len(commands)
        for reply in replies[:start] + replies[end:]:
            if isinstance(reply, ResponseError):
                raise refusal_for(reply)
        if fence and replies[-1] < self.replicas:
            raise unavailable(f"{replies[-1]} of {self.replicas} replicas confirmed")
        return replies[start + 1 : end : 2] if asking else replies[start:end]

    def _note_outage(self, node: Node) -> None:
        node.clock.lose_contact()
        self._has_failed.set()

    def _primaries(self) -> set[Node]:
        return set(self._topology.primaries.values())

    async def _follow_primaries(self) -> None:
        while True:
            await asyncio.sleep(RECHECK_AFTER)
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_EVERY - RECHECK_AFTER):
                    await self._has_failed.wait()
            self._has_failed.clear()
            try:
                await self._topology.refresh()
            except (Refusal, BadUrl):
                pass  # the probes report it
            except Exception as error:
                logger.error("looking for the primaries failed, and will be tried again", exc_info=error)

    async def probe(self) -> None:
        """Bring `probed` up to date. This happens by itself every CHECK_EVERY."""
        self.probed = await asyncio.gather(*map(self._probe_node, self._primaries()))

    async def _keep_probing(self) -> None:
        """Any worker may act on a deadline, so even an idle one has to notice when writes fail."""
        while True:
            await asyncio.sleep(CHECK_EVERY)
            await self.probe()

    async def _probe_node(self, node: Node) -> Refusal | None:
        # A probe that hangs in WAIT counts as an outage after CHECK_EVERY, well before WAIT's own time-out.
        overdue = asyncio.get_running_loop().call_later(CHECK_EVERY, node.clock.lose_contact)
        try:
            [reply] = await self.attempt(node, [functions.PROBE], confirm=True)
            return refusal_for(reply) if isinstance(reply, ResponseError) else None
        except Refusal as refusal:
            return refusal
        except Exception as error:
            logger.error("a probe of Redis failed, and will be tried again", exc_info=error)
            return unavailable(type(error).__name__)
        finally:
            overdue.cancel()


async def connect(url: str, replicas: int = 0) -> Servers:
    """Raises BadUrl, a ValueError, for a URL that cannot be used."""
    servers = Servers(parse_url(url), replicas)
    try:
        await servers.connect()
    except BaseException as error:
        await servers.close()
        if isinstance(error.__cause__, WrongServer):
            raise BadUrl(str(error.__cause__)) from None
        raise
    return servers
