"""Many seats on one stream. After a break it subscribes again, and sends again what had no result."""

import asyncio
import itertools
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from grpc import StatusCode

from facedown.client.connection import LONGEST_PAUSE, Connection, new_request_id
from facedown.client.errors import Refused
from facedown.client.moves import AnyMove, answer_fields, as_text
from facedown.client.rejoining import with_current_token
from facedown.client.tickets import Ticket
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.prompt_pb2 import Prompt

BATCH = 1000  # items in one request
_TRY_AGAIN = StatusCode.UNAVAILABLE.value[0]


@dataclass
class _Seat:
    """What a subscription that was made from a ticket needs to sign, and to renew its token."""

    ticket: Ticket
    player: str = field(repr=False)
    prompt: Prompt = field(default_factory=Prompt)  # the last that it was sent


class AsyncPlayStream:
    """Iterate over it for batches; nothing is sent before that. It ends when nothing is left to wait for.

    Each update and each result comes once. UNAVAILABLE is retried, and never reaches the caller.
    """

    def __init__(self, connection: Connection, table_id: str) -> None:
        self._connection, self._table_id = connection, table_id
        self._ids = itertools.count(1)
        self._subscriptions: dict[int, pb.Subscription] = {}
        self._live: set[int] = set()  # an ended subscription is kept until its moves have results
        self._seats: dict[int, _Seat] = {}
        self._moves: dict[str, pb.PlayMove] = {}
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()

    def subscribe(
        self, table_id: str, token: str = "", after_seq: int | None = None, after_hash: bytes = b""
    ) -> int:
        """Gives the subscription's id."""
        number = next(self._ids)
        self._subscriptions[number] = subscription = pb.Subscription(
            id=number, table_id=table_id, token=token, after_seq=after_seq, after_hash=after_hash
        )
        self._live.add(number)
        self._send(pb.PlayRequest(subscriptions=[subscription]))
        return number

    def subscribe_seat(
        self, ticket: Ticket, after_seq: int | None = None, after_hash: bytes = b"", *, player: str = ""
    ) -> int:
        """Its moves are signed if the ticket has a key. With its `player`'s token it outlives its own."""
        number = self.subscribe(ticket.table_id, ticket.token, after_seq, after_hash)
        self._seats[number] = _Seat(ticket, player)
        return number

    def unsubscribe(self, subscription: int) -> None:
        self._live.discard(subscription)
        self._forget_ended()

    def move(self, subscription: int, prompt_id: str, move: AnyMove) -> str:
        """Gives the request id that its result will have."""
        request_id, fields = new_request_id(), answer_fields(move)
        # A move for an earlier prompt is stale, and the host says so whether or not it is signed.
        if (
            (seat := self._seats.get(subscription))
            and seat.ticket.private_key
            and seat.prompt.id == prompt_id
        ):
            text = as_text(move, seat.prompt)
            fields = {"text": text, "signature": seat.ticket.sign(seat.prompt.asked_hash, text)}
        self._moves[request_id] = message = pb.PlayMove(
            subscription=subscription, request_id=request_id, prompt_id=prompt_id, **fields
        )
        self._send(pb.PlayRequest(moves=[message]))
        return request_id

    async def __aiter__(self) -> AsyncGenerator[pb.PlayResponse]:
        while self._live or self._moves:
            address, broken = self._connection.address, False
            stream = self._connection.two_way(pb.PlayRequest, self._batches, pb.PlayResponse, self._table_id)
            try:
                async for response in stream:
                    await self._renew_tokens(response)
                    batch, broken = self._filter(response)
                    if batch.updates or batch.results or batch.errors:
                        yield batch
                    self._forget_ended()
                    if not self._live and not self._moves:
                        return
                    if broken:
                        break
            finally:
                self._end_batches()
                await stream.aclose()
            self._connection.fail_over(address)
            await asyncio.sleep(LONGEST_PAUSE)

    def _send(self, request: pb.PlayRequest) -> None:
        self._outbox.put_nowait(request.SerializeToString())

    def _end_batches(self) -> None:
        """gRPC does not cancel the sender of a call that has failed, so it is told to stop."""
        self._outbox.put_nowait(b"")
        self._outbox = asyncio.Queue()

    def _batches(self) -> AsyncIterator[bytes]:
        """A new stream's requests. Protobuf parses concatenated messages as one, which makes a batch."""
        self._end_batches()
        outbox = self._outbox
        for subscription in self._subscriptions.values():
            self._send(pb.PlayRequest(subscriptions=[subscription]))
        for move in self._moves.values():
            self._send(pb.PlayRequest(moves=[move]))

        async def drain() -> AsyncIterator[bytes]:
            while (first := await outbox.get()) and outbox is self._outbox:
                yield first + b"".join(outbox.get_nowait() for _ in range(min(outbox.qsize(), BATCH - 1)))

        return drain()

    async def _renew_tokens(self, response: pb.PlayResponse) -> None:
        """Where a refused token can be renewed, turns the refusal into one that is tried again."""
        statuses = [(error.subscription, error.status) for error in response.errors]
        statuses += (
            (self._moves[each.request_id].subscription, each.status)
            for each in response.results
            if each.status.reason and each.request_id in self._moves
        )
        refused = [(number, status) for number, status in statuses if status.reason == "WRONG_TOKEN"]
        for number in {number for number, _ in refused}:
            if (seat := self._seats.get(number)) and seat.player:
                with suppress(Refused):
                    seat.ticket = await with_current_token(self._connection, seat.ticket, seat.player)
                    self._subscriptions[number].token = seat.ticket.token
                    for status in (status for each, status in refused if each == number):
                        status.code = _TRY_AGAIN

    def _filter(self, response: pb.PlayResponse) -> tuple[pb.PlayResponse, bool]:
        """What the caller is to see, and whether anything has to be tried again."""
        batch, broken = pb.PlayResponse(), False
        for each in response.updates:
            if each.subscription in self._live:
                subscription = self._subscriptions[each.subscription]
                subscription.after_seq, subscription.after_hash = each.update.seq, each.update.hash
                batch.updates.append(each)
                if (seat := self._seats.get(each.subscription)) and each.update.HasField("prompt"):
                    seat.prompt = each.update.prompt
                if each.update.over:
                    self._live.remove(each.subscription)
        for result in response.results:
            if result.status.code == _TRY_AGAIN:
                broken = True
            elif self._moves.pop(result.request_id, None) is not None:
                batch.results.append(result)
        for error in response.errors:
            if error.status.code == _TRY_AGAIN:
                broken = True
            elif error.subscription in self._live:
                self._live.remove(error.subscription)
                batch.errors.append(error)
        return batch, broken

    def _forget_ended(self) -> None:
        if len(self._subscriptions) > len(self._live):
            needed = self._live | {move.subscription for move in self._moves.values()}
            for number in self._subscriptions.keys() - needed:
                del self._subscriptions[number]
                self._seats.pop(number, None)
                self._send(pb.PlayRequest(unsubscribe=[number]))
