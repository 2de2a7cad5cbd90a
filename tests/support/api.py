"""The API over a bare gRPC channel, with none of `facedown.client`'s retries."""

import asyncio
import secrets
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

import grpc
import pytest

from facedown.engine.sampling import random_move
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub
from facedown.wire.moves import move_fields, read_prompt, slot_fields

ADMIN_TOKEN = "the-admin-token-of-the-tests"


def new_id():
    return secrets.token_hex(12)


def bearer(token):
    return [("authorization", f"Bearer {token}")] if token else []


@contextmanager
def refused(code, reason, words=""):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        yield
    error = caught.value
    assert (error.code().name, error.trailing_metadata().get("facedown-reason")) == (code, reason), error
    assert words in error.details()


async def eventually(condition, patience=60):
    """The first true value of an async condition."""
    async with asyncio.timeout(patience):
        while not (value := await condition()):
            await asyncio.sleep(0.02)
    return value


@dataclass
class Seated:
    id: str
    owner: str
    tokens: dict


class Api:
    def __init__(self, address, worker=None):
        self.address, self.worker = address, worker
        self.channel = grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])
        self.stub = TableServiceStub(self.channel)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.channel.close()

    def call(self, method, token="", **fields):
        """Await it, or iterate over it if it streams."""
        return getattr(self.stub, method)(getattr(pb, f"{method}Request")(**fields), metadata=bearer(token))

    async def table(self, game="cockroach", seats=3, bots=0, joining=None, turn_seconds=0, **fields):
        """A new table, with `joining` people seated: by default, as many as start the game."""
        made = await self.call(
            "CreateTable", game=game, seats=seats, bots=bots, turn_seconds=turn_seconds, **fields
        )
        table = Seated(made.table.id, made.owner_token, {})
        for _ in range(seats - bots if joining is None else joining):
            await self.join(table)
        return table

    async def join(self, table, **fields):
        joined = await self.call("JoinTable", table_id=table.id, **fields)
        table.tokens[joined.seat] = joined.token
        return joined

    def as_seat(self, method, table, seat, **fields):
        return self.call(method, table.tokens.get(seat, ""), table_id=table.id, **fields)

    async def now(self, table, seat=None):
        """The seat's update at present, or the spectator's."""
        return (await self.as_seat("GetTable", table, seat)).update

    async def history(self, table, seat=None):
        updates, more = [], True
        while more:
            page = await self.as_seat("GetHistory", table, seat, after_seq=len(updates), page_size=1000)
            updates += page.updates
            more = page.more
        return updates

    async def act(self, table, seat, text=None, **fields):
        """Answers the seat's prompt, with its default move unless told."""
        prompt = (await self.now(table, seat)).prompt
        return await self.as_seat(
            "Act", table, seat, prompt_id=prompt.id, text=text or prompt.default_move, **fields
        )

    async def play_out(self, table, seat, seed=0):
        """Plays random moves until the table ends, and gives every update from the first."""
        updates, random, answered = [], Random(seed), set()
        async for response in self.as_seat("Watch", table, seat, after_seq=0):
            if not response.HasField("update"):
                continue
            updates.append(response.update)
            prompt = response.update.prompt
            if prompt.id and prompt.id not in answered and not response.behind:
                answered.add(prompt.id)
                move = move_fields(random_move(read_prompt(prompt, seat).choices, random.randrange))
                try:
                    await self.as_seat(
                        "Act", table, seat, prompt_id=prompt.id, move=move, request_id=new_id()
                    )
                except grpc.aio.AioRpcError as error:
                    assert error.trailing_metadata()["facedown-reason"] in ("STALE_PROMPT", "TABLE_ENDED")
        return updates

    async def finished_table(self, game="cockroach", seats=3, **fields):
        table = await self.table(game, seats, **fields)
        await asyncio.gather(*(self.play_out(table, seat, seed) for seed, seat in enumerate(table.tokens)))
        return table


async def outcome(call):
    try:
        return await call
    except grpc.aio.AioRpcError as error:
        return error.trailing_metadata()["facedown-reason"]


async def next_update(stream):
    while not (response := await stream.read()).HasField("update"):
        pass
    return response.update


def choice_fields(choice):
    return {"verb": choice.verb, "slots": [slot_fields(slot) for slot in choice.slots]}


def kinds(updates):
    return [happening.kind for update in updates for happening in update.happenings]
