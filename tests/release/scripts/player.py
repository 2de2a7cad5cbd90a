"""A user's program, written against the released client. It keeps its tickets and receipts in a folder."""

import asyncio
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path
from random import Random

from calls import answer
from google.protobuf.json_format import MessageToDict

from facedown.bots import bot_named
from facedown.client import AsyncClient, BadMove, Passing, Ticket, TooLate
from facedown.log.private_server import private_url
from facedown.v1 import audit_service_pb2 as audit

HOUR = 3600  # seconds on a seat's clock, so that none runs out
NAMES = ("Ada", "Zoë")


async def sit_down(server, folder, game, seats=3, bots=1, options=None):
    """Makes a table and takes two seats. Gives its id."""
    async with AsyncClient(server) as client:
        clocks = {"turn_seconds": HOUR, "window_seconds": HOUR, "bot_millis": 0}
        made = await client.create_table(game, seats, bots=bots, options=options, listed=True, **clocks)
        place = Path(folder, made.table.id)
        place.mkdir(parents=True)
        for name in NAMES:
            seat = await client.join(made.table.id, name, receipt=place / f"{name}.receipt")
            (place / f"{name}.ticket").write_text(seat.ticket.to_json())
        await seat.chat("Good luck ♠")
        return made.table.id


async def play_with_bots(server, folder, table):
    """Lets the client's own bots play both seats to the end."""
    async with AsyncClient(server) as client:
        seats = [await _resume(client, folder, table, name, Passing(delay=0)) for name in NAMES]
        bot = bot_named(seats[0].table.game, "strong")
        await asyncio.gather(*(seat.play(bot, Random(1)) for seat in seats))
        await _keep_record(seats[0], folder)


async def play(folder, table, stints):
    """Each stint is a server for each seat, and the event to stop at, or None for the end.

    Gives the last event that each stint saw.
    """
    reached = []
    for servers, until in stints:
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(AsyncClient(server)) for server in servers]
            seats = [
                await _resume(each, folder, table, name) for each, name in zip(clients, NAMES, strict=True)
            ]
            await asyncio.gather(*(_stay_in(seat, until) for seat in seats))
            await seats[0].sign_head()
            if seats[0].latest.over:
                await _keep_record(seats[0], folder)
            reached.append(seats[0].latest.seq)
    return reached


async def _stay_in(seat, until):
    """Calls every bet, and otherwise makes the default move, so that each hand is played out."""
    async with aclosing(seat.updates()) as updates:
        async for update in updates:
            if until and update.seq >= until:
                return
            if prompt := seat.prompt:
                can_call = any(choice.verb == "call" for choice in prompt.choices)
                with suppress(TooLate):  # another seat has played in this window
                    await seat.act("call" if can_call else prompt.default_move)


async def dispute(server, folder, table):
    """Has a move refused, and disputes the hand in play. Gives the dispute's id once it has its report."""
    async with AsyncClient(server) as client:
        tokens = [_ticket(folder, table, name).token for name in NAMES]
        while True:
            for token in tokens:
                if prompt_id := (await client.get_table(table, token)).update.prompt.id:
                    try:
                        await client.act(table, token, prompt_id, "shuffle")
                    except BadMove:
                        filed = await client.file_dispute(table, token, "Why can't I shuffle?")
                        while not (await client.get_dispute(filed.id, token)).dispute.reported:
                            await asyncio.sleep(0.1)
                        return filed.id
            await asyncio.sleep(0.02)  # the host's bot is to move


async def look(server, folder, admin_token):
    """All that the host tells the seats and the admin, without adding an event."""
    async with AsyncClient(server) as client:
        live = await client.list_tables(all_live=True, token=admin_token)
        disputes = await client.call(audit.ListDisputesRequest(), audit.ListDisputesResponse, admin_token)
        seen = {
            "lobby": [each.id for each in (await client.list_tables()).tables],
            "live": [each.id for each in live.tables],
            "disputes": [MessageToDict(each) for each in disputes.disputes],
        }
        for table in sorted(place.name for place in Path(folder).iterdir()):
            for name in NAMES:
                seen[f"{table} {name}"] = await _look_as(client, _ticket(folder, table, name))
        return seen


async def _look_as(client, ticket):
    table, token = ticket.table_id, ticket.token
    now = await client.get_table(table, token)
    own = await client.call(audit.ListDisputesRequest(table_id=table), audit.ListDisputesResponse, token)
    return {
        "now": MessageToDict(now),
        "history": [each.hash.hex() for each in await client.get_history(table, token)],
        "disputes": [MessageToDict(await client.get_dispute(each.id, token)) for each in own.disputes],
        "record": await client.export_record(table, token) if now.update.over else None,
    }


async def wait_for_a_player(server, folder, table):
    """Returns once no bot is to move, so that the table stands still."""
    async with AsyncClient(server) as client:
        tickets = [_ticket(folder, table, name) for name in NAMES]
        while True:
            waiting = (await client.get_table(table)).update.waiting
            if {each.seat for each in waiting} <= {each.seat for each in tickets}:
                return
            await asyncio.sleep(0.02)


def redis_url(data):
    return private_url(Path(data, "redis"))


def _ticket(folder, table, name):
    return Ticket.from_json(Path(folder, table, f"{name}.ticket").read_text())


async def _resume(client, folder, table, name, passing=None):
    receipt = Path(folder, table, f"{name}.receipt")
    return await client.resume(_ticket(folder, table, name), receipt=receipt, passing=passing)


async def _keep_record(seat, folder):
    Path(folder, seat.table.id, "record.jsonl").write_text(await seat.export())


if __name__ == "__main__":
    answer(globals())
