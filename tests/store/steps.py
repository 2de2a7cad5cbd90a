"""What the tests of scaling out have in common."""

import asyncio

import grpc
import pytest

from facedown.store.names import shard_of, stream_key
from facedown.table.refusals import Refusal
from tests.support.api import eventually, new_id, next_update, refused


def on(*kinds):
    return pytest.mark.parametrize("deployment", kinds, indirect=True)


def unavailable(words=""):
    return refused("UNAVAILABLE", "STORE_UNAVAILABLE", words)


async def retried(call):
    """What a client gets that tries again for as long as the store is unavailable."""

    async def attempt():
        try:
            return [await call()]
        except grpc.aio.AioRpcError as error:
            if error.trailing_metadata()["facedown-reason"] != "STORE_UNAVAILABLE":
                raise
        except Refusal as refusal:
            assert refusal.reason == "STORE_UNAVAILABLE"

    return (await eventually(attempt))[0]


async def next_move(api, table):
    """The default move of the seat that is asked, as a function that sends this one request to a worker."""
    seat = (await retried(lambda: api.now(table))).waiting[0].seat
    prompt = (await retried(lambda: api.now(table, seat))).prompt
    fields = {"prompt_id": prompt.id, "text": prompt.default_move, "request_id": new_id()}
    return lambda to=api: to.as_seat("Act", table, seat, **fields)


async def watching(api, table):
    """A spectator's stream, past the update that starts it."""
    stream = api.as_seat("Watch", table, None)
    await next_update(stream)
    return stream


def collected(stream):
    """A list that fills with the stream's updates, and the task that fills it."""
    updates = []

    async def collect():
        while True:
            updates.append(await next_update(stream))

    return updates, asyncio.create_task(collect())


async def until(condition):
    async def holds():
        return condition()

    return await eventually(holds)


def home(deployment, table):
    return deployment.primary(shard_of(table.id))


def length(deployment, table):
    return home(deployment, table)("XLEN", stream_key(table.id, "log"))
