"""One game of random legal moves, with all its seats on one Play stream."""

import random
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from facedown.client import AsyncClient, status_error
from facedown.engine import Seat
from facedown.engine.sampling import random_move
from facedown.v1.table_pb2 import Update
from facedown.v1.table_service_pb2 import JoinTableRequest, JoinTableResponse
from facedown.wire.moves import read_prompt

SEATS = 4


class Action(NamedTuple):
    seconds: float  # from sending a move until it is acknowledged and every seat has its update
    update: Update  # the update that one of the seats got


async def take_seats(client: AsyncClient, table_id: str, token: str = "") -> dict[Seat, str]:
    """Fills a new table, and gives each seat's token. The admin's `token` lifts the rate limit."""
    request = JoinTableRequest(table_id=table_id, name="facedown bench")
    joins = [await client.call(request, JoinTableResponse, token) for _ in range(SEATS)]
    return {joined.seat: joined.token for joined in joins}


async def actions(client: AsyncClient, table_id: str, tokens: dict[Seat, str]) -> AsyncGenerator[Action]:
    """Plays to the end, one action at a time, so that no move is ever stale. It raises any refusal."""
    stream = client.play_stream(table_id)
    seats = {stream.subscribe(table_id, token): seat for seat, token in tokens.items()}
    latest = dict.fromkeys(seats, Update())
    sent: float | None = None
    awaited: int | None = 1  # the event that every seat is to have; None until a move's result names it
    async with aclosing(aiter(stream)) as batches:
        async for batch in batches:
            for error in batch.errors:
                raise status_error(error.status)
            for result in batch.results:
                if result.status.code:
                    raise status_error(result.status)
                awaited = result.seq
            latest.update((each.subscription, each.update) for each in batch.updates)
            heads = {update.seq for update in latest.values()}
            if awaited is None or len(heads) > 1 or min(heads) < awaited:
                continue
            if sent is not None:
                yield Action(time.perf_counter() - sent, next(iter(latest.values())))
            if asked := [number for number, update in latest.items() if update.prompt.id]:
                mover = random.choice(asked)
                prompt = latest[mover].prompt
                move = random_move(read_prompt(prompt, seats[mover]).choices, random.randrange)
                sent, awaited = time.perf_counter(), None
                stream.move(mover, prompt.id, move)
