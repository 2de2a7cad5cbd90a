"""Watch and Play. Both give serialized responses."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import contextmanager

from google.protobuf.message import Message

from facedown.store.names import HOST
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.tables import timestamp
from facedown.worker import metrics
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.outboxes import Flusher, Outbox
from facedown.worker.play_sessions import PlaySession, subscribe
from facedown.worker.services import as_refusal, draining
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

FRAMES_A_BATCH = 500
RECHECK = 2  # seconds between looks at whether a stream's player is still signed in

Response = Callable[..., Message]  # the type of a stream's messages, which has a field `heartbeat`


def heartbeat(worker: WorkerContext) -> pb.Heartbeat:
    return pb.Heartbeat(time=timestamp(worker.rooms.log.servers.node(HOST).clock.now()))


class StreamCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker
        self._open: dict[Outbox, Response] = {}
        self._flusher = Flusher()
        self._moves = Tasks()
        self._draining = False
        metrics.STREAMS.set_function(lambda: len(self._open))

    async def watch(self, request: pb.WatchRequest, caller: Caller) -> AsyncGenerator[bytes]:
        with self.opened(caller, pb.WatchResponse, joined=1) as outbox:
            subscribe(
                self._worker, request, Watcher(outbox, caller, lambda _, refusal: outbox.close(refusal))
            )
            while messages := await outbox.take():
                for message in messages:
                    yield message

    async def play(self, requests: AsyncIterator[pb.PlayRequest], caller: Caller) -> AsyncGenerator[bytes]:
        with self.opened(caller, pb.PlayResponse, joined=FRAMES_A_BATCH) as outbox:
            session = PlaySession(self._worker, outbox, caller, self._moves)
            reader = asyncio.create_task(session.read(requests))
            try:
                while messages := await outbox.take():
                    for message in messages:
                        yield message
            finally:
                reader.cancel()
                session.release()

    async def send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(self._worker.settings.heartbeat_seconds)
            beat = heartbeat(self._worker)
            frames = {kind: kind(heartbeat=beat).SerializeToString() for kind in set(self._open.values())}
            for outbox, kind in self._open.items():
                if outbox.quiet:
                    outbox.put(frames[kind])
                outbox.quiet = True

    async def drain(self, timeout: float) -> None:
        """Answer the moves in flight, then end every stream with a status that has it resumed elsewhere."""
        self._draining = True
        await self._moves.finish(timeout)
        for outbox in self._open:
            outbox.close(draining())

    @contextmanager
    def opened(self, caller: Caller, kind: Response, joined: int) -> Iterator[Outbox]:
        """A stream's outbox, with its quota, heartbeats and draining."""
        if self._draining:
            raise draining()
        self._worker.limits.streams.take(caller.address)
        outbox = Outbox(self._flusher, joined, caller.shortcut)
        self._open[outbox] = kind
        recheck = asyncio.create_task(self._end_on_sign_out(caller, outbox)) if caller.identity else None
        try:
            yield outbox
        finally:
            if recheck:
                recheck.cancel()
            outbox.close()
            del self._open[outbox]
            self._worker.limits.streams.give_back(caller.address)

    async def _end_on_sign_out(self, caller: Caller, outbox: Outbox) -> None:
        try:
            while True:
                await asyncio.sleep(RECHECK)
                await self._worker.players.identify(caller.player_token)
        except Exception as error:
            outbox.close(as_refusal(error))
