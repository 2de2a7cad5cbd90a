"""Short ways to get to a position."""

import asyncio
import json
from contextlib import aclosing, asynccontextmanager

from facedown.store.names import stream_key

SHORT = {"losing_count": 2}


def default_bot(situation):
    return situation.prompt.default


async def against_bots(client, game="cockroach", options=SHORT, **joining):
    made = await client.create_table(game, 3, bots=2, options=options, turn_seconds=0, bot="random")
    return await client.join(made.table.id, "Ada", **joining)


async def new_player(client, name="Ann"):
    return (await client.create_player(name)).token


async def another_device(client, token):
    return (await client.sign_in(link_code=(await client.create_link_code(token)).link_code)).token


async def until_asked(seat):
    async with aclosing(seat.updates()) as updates:
        async for _ in updates:
            if seat.prompt:
                return seat.prompt
    raise AssertionError("the table ended")


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


@asynccontextmanager
async def running(work):
    task = asyncio.create_task(work)
    yield task
    task.cancel()
    if isinstance(outcome := (await asyncio.gather(task, return_exceptions=True))[0], Exception):
        raise outcome


async def collect(updates, into):
    async for update in updates:
        into.append(update)


def lines_of(receipt):
    return [json.loads(line) for line in receipt.read_text().splitlines()]


def remember_table(store, table_id):
    """Gives a function that puts the table back as it is now, as a failover to a stale replica would."""
    keys = [stream_key(table_id, part) for part in ("log", "requests")]
    dumps = {key: store.dump(key) for key in keys}

    def roll_back():
        store.delete(*keys)
        for key, dump in dumps.items():
            if dump:
                store.restore(key, 0, dump)

    return roll_back
