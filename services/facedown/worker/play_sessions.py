"""What a Play stream is sent: subscriptions and moves, in batches."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from functools import partial

from facedown.table.refusals import Refusal
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.errors import stream_status
from facedown.wire.results import accepted, refused
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.history import start_watching
from facedown.worker.limits import LARGEST_BATCH
from facedown.worker.moves import play_move
from facedown.worker.outboxes import Outbox
from facedown.worker.services import as_refusal
from facedown.worker.tasks import Tasks
from facedown.worker.watchers import Watcher

FEW_ITEMS, ITEM_COST = 16, 0.00006  # that a batch starts at once; seconds to start one
MOST_ENDED = 1000  # ended subscriptions of a stream whose late moves still get the table's own answer


def subscribe(
    worker: WorkerContext, request: pb.WatchRequest | pb.Subscription, watcher: Watcher
) -> asyncio.Task[None]:
    async def start() -> None:
        after_seq = request.after_seq if request.HasField("after_seq") else None
        try:
            if request.after_hash and not after_seq:
                raise Refusal("BAD_REQUEST", "after_hash needs the after_seq of the same update.")
            await start_watching(worker, request.table_id, watcher, after_seq, request.after_hash)
        except Exception as error:
            watcher.end(as_refusal(error))
        if watcher not in watcher.outbox.watchers:  # it ended while it was being added
            watcher.leave()

    starting = worker.rooms.tasks.spawn(start())
    watcher.leave = starting.cancel
    return starting


class PlaySession:
    """The subscriptions and moves of one Play stream."""

    def __init__(self, worker: WorkerContext, outbox: Outbox, caller: Caller, moves: Tasks) -> None:
        self._worker, self._outbox, self._caller, self._moves = worker, outbox, caller, moves
        self._watchers: dict[int, Watcher] = {}
        self._seats: dict[int, tuple[str, Caller]] = {}
        self._ended: dict[int, tuple[str, Caller]] = {}
        # By table, the last subscription that has yet to find the present. No later move may overtake it.
        self._starting: dict[str, asyncio.Task[None]] = {}
        self._unanswered = 0
        self._requests_ended = False

    async def read(self, requests: AsyncIterator[pb.PlayRequest]) -> None:
        try:
            async for request in requests:
                if len(request.ListFields()) == 1 == len(request.moves):  # what one seat's stream sends
                    self._start_playing(request.moves[0])
                else:
                    await self._take(request)
                while self._unanswered > LARGEST_BATCH:
                    await self._moves.finish(timeout=30)
        except Exception as error:
            self._outbox.close(as_refusal(error))
        self._requests_ended = True
        self._close_if_done()

    def release(self) -> None:
        for subscription in list(self._watchers):
            self._forget(subscription)

    async def _take(self, request: pb.PlayRequest) -> None:
        """Each known seat's move is played at once. Beyond a few, all else in a batch is taken in slices."""
        subscriptions, moves, unsubscribe = request.subscriptions, request.moves, request.unsubscribe
        if len(subscriptions) + len(moves) + len(unsubscribe) > LARGEST_BATCH:
            raise Refusal("LIMIT_REACHED", f"A batch has at most {LARGEST_BATCH} items.")
        for number in unsubscribe:
            self._forget(number)
        rooms, bearer = self._worker.rooms, self._worker.credentials.bearer
        callers = {
            token: bearer(token, self._caller.address) for token in {each.token for each in subscriptions}
        }
        new = {each.id: (each.table_id, callers[each.token]) for each in subscriptions}
        later: list[Callable[[], None]] = [
            partial(self._subscribe, each, callers[each.token]) for each in subscriptions
        ]
        movers, new_tables = set(), {each.table_id for each in subscriptions}
        with ExitStack() as noted:
            for move in moves:
                number = move.subscription
                seat = new.get(number) or self._seats.get(number) or self._ended.get(number)
                if seat and (mover := (seat[0], seat[1].token_hash)) not in movers:
                    movers.add(mover)
                    if seat[0] not in new_tables and rooms.knows_seat(*mover):
                        self._start_playing(move, seat)
                        continue
                    noted.enter_context(rooms.arrivals.noted(*mover, rooms.log.clock(seat[0]).now()))
                later.append(partial(self._start_playing, move))
            for place, start in enumerate(later):
                if place >= FEW_ITEMS:
                    await rooms.scheduler.pace(cost=ITEM_COST)
                start()
            if later:
                await asyncio.sleep(0)  # each move now notes its own arrival

    def _start_playing(self, move: pb.PlayMove, seat: tuple[str, Caller] | None = None) -> None:
        self._unanswered += 1
        seat = seat or self._seats.get(move.subscription) or self._ended.get(move.subscription)
        self._moves.spawn(self._play(move, seat))

    def _subscribe(self, subscription: pb.Subscription, caller: Caller) -> None:
        number = subscription.id
        self._forget(number)
        try:
            self._worker.limits.subscriptions.take(self._caller.address)
        except Refusal as refusal:
            return self._report(number, refusal)
        self._seats[number] = subscription.table_id, caller
        self._watchers[number] = Watcher(self._outbox, caller, self._on_end, number)
        starting = subscribe(self._worker, subscription, self._watchers[number])
        if not subscription.HasField("after_seq"):
            self._starting[table_id := subscription.table_id] = starting
            starting.add_done_callback(partial(self._has_started, table_id))
        return None

    def _has_started(self, table_id: str, starting: asyncio.Task[None]) -> None:
        if self._starting.get(table_id) is starting:
            del self._starting[table_id]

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
            if starting := self._starting.get(seat[0]):
                await asyncio.wait([starting])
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
