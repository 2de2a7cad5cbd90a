"""Watch and Play. Both give serialized responses."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager

from facedown.store.names import HOST
from facedown.table.refusals import Refusal
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.errors import stream_status
from facedown.wire.results import accepted, refused
from facedown.wire.tables import timestamp
from facedown.worker import metrics
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.history import start_watching
from facedown.worker.limits import LARGEST_BATCH
from facedown.worker.moves import play_move
from facedown.worker.outboxes import Flusher, Outbox
from facedown.worker.services import as_refusal, draining
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

FRAMES_A_BATCH = 500
RECHECK = 2  # seconds between looks at whether a stream's player is still signed in
MOST_ENDED = 1000  # ended subscriptions of a stream whose late moves still get the table's own answer

Response = type[pb.WatchResponse] | type[pb.PlayResponse] | type[pb.WatchRematchResponse]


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
            _start(self._worker, request, Watcher(outbox, caller, lambda _, refusal: outbox.close(refusal)))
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
            heartbeat = pb.Heartbeat(time=timestamp(self._worker.rooms.log.servers.node(HOST).clock.now()))
            frames = {
                kind: kind(heartbeat=heartbeat).SerializeToString() for kind in set(self._open.values())
            }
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


def _start(worker: WorkerContext, request: pb.WatchRequest | pb.Subscription, watcher: Watcher) -> None:
    async def start() -> None:
        after_seq = request.after_seq if request.HasField("after_seq") else None
        try:
            if request.after_hash and not after_seq:
                raise Refusal("BAD_REQUEST", "after_hash needs the after_seq of the same update.")
            await start_watching(worker.rooms, request.table_id, watcher, after_seq, request.after_hash)
        except Exception as error:
            watcher.end(as_refusal(error))
        if watcher not in watcher.outbox.watchers:  # it ended while it was being added
            watcher.leave()

    watcher.leave = worker.rooms.tasks.spawn(start()).cancel


class PlaySession:
    """The subscriptions and moves of one Play stream."""

    def __init__(self, worker: WorkerContext, outbox: Outbox, caller: Caller, moves: Tasks) -> None:
        self._worker, self._outbox, self._caller, self._moves = worker, outbox, caller, moves
        self._watchers: dict[int, Watcher] = {}
        self._seats: dict[int, tuple[str, Caller]] = {}
        self._ended: dict[int, tuple[str, Caller]] = {}
        self._unanswered = 0
        self._requests_ended = False

    async def read(self, requests: AsyncIterator[pb.PlayRequest]) -> None:
        try:
            async for request in requests:
                self._take(request)
                while self._unanswered > LARGEST_BATCH:
                    await self._moves.finish(timeout=30)
        except Exception as error:
            self._outbox.close(as_refusal(error))
        self._requests_ended = True
        self._close_if_done()

    def release(self) -> None:
        for subscription in list(self._watchers):
            self._forget(subscription)

    def _take(self, request: pb.PlayRequest) -> None:
        subscriptions, moves, unsubscribe = request.subscriptions, request.moves, request.unsubscribe
        if len(subscriptions) + len(moves) + len(unsubscribe) > LARGEST_BATCH:
            raise Refusal("LIMIT_REACHED", f"A batch has at most {LARGEST_BATCH} items.")
        for number in unsubscribe:
            self._forget(number)
        for subscription in subscriptions:
            self._subscribe(subscription)
        for move in moves:
            self._unanswered += 1
            seat = self._seats.get(move.subscription) or self._ended.get(move.subscription)
            self._moves.spawn(self._play(move, seat))

    def _subscribe(self, subscription: pb.Subscription) -> None:
        number = subscription.id
        self._forget(number)
        try:
            self._worker.limits.subscriptions.take(self._caller.address)
        except Refusal as refusal:
            return self._report(number, refusal)
        caller = self._worker.credentials.bearer(subscription.token, self._caller.address)
        self._seats[number] = subscription.table_id, caller
        self._watchers[number] = Watcher(self._outbox, caller, self._on_end, number)
        return _start(self._worker, subscription, self._watchers[number])

    def _forget(self, number: int) -> None:
        self._ended.pop(number, None)
        if watcher := self._watchers.pop(number, None):
            watcher.detach()
            del self._seats[number]
            self._worker.limits.subscriptions.give_back(self._caller.address)

    def _on_end(self, watcher: Watcher, refusal: Refusal | None) -> None:
        number = watcher.subscription or 0
        seat = self._seats[number]
        self._forget(number)
        self._ended[number] = seat
        if len(self._ended) > MOST_ENDED:
            del self._ended[next(iter(self._ended))]
        if refusal:
            self._report(number, refusal)
        self._close_if_done()

    def _report(self, number: int, refusal: Refusal) -> None:
        status = stream_status(self._worker.limits.refused(refusal, self._caller))
        error = pb.SubscriptionError(subscription=number, status=status)
        self._outbox.put(pb.PlayResponse(errors=[error]).SerializeToString())

    async def _play(self, move: pb.PlayMove, seat: tuple[str, Caller] | None) -> None:
        try:
            if seat is None:
                raise Refusal("BAD_REQUEST", f"This stream has no subscription {move.subscription}.")
            entry = await play_move(self._worker, seat[0], move, seat[1])
            self._outbox.put(accepted(move, entry))
        except Exception as error:
            self._outbox.put(refused(move, self._worker.limits.refused(as_refusal(error), self._caller)))
        self._unanswered -= 1
        if self._requests_ended:
            self._close_if_done()

    def _close_if_done(self) -> None:
        if self._requests_ended and not self._watchers and not self._unanswered:
            self._outbox.close()
