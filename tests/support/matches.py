"""Queues and tournaments over a test's channel, with games that end at once."""

import asyncio

from facedown.worker import rooms
from tests.support.api import Seated, eventually
from tests.support.club_calls import club_call, leave
from tests.support.player_calls import new_player


async def players(api, count):
    return [await new_player(api, f"Player {number}") for number in range(count)]


def search(api, token, game="cosmic", seats=2, **fields):
    return club_call(api, "Matchmake", token, game=game, seats=seats, **fields)


async def waits(stream, count):
    """Reads until the queue has this many."""
    async with asyncio.timeout(60):
        while (response := await stream.read()).waiting != count:
            assert not response.table_id
    return stream


async def found(stream):
    async with asyncio.timeout(60):
        while not (response := await stream.read()).table_id:
            pass
    return response.table_id


def wait_for_all_but(monkeypatch, absent):
    """However slow the others are to sit down, a table lapses only when it lacks just this player."""
    when_due = rooms.when_due

    def patiently(table, *times):
        is_waiting = table.state in ("open", "revealing") and table.seating.reserved != [absent.player.id]
        return None if is_waiting else when_due(table, *times)

    monkeypatch.setattr(rooms, "when_due", patiently)


async def sit(api, table_id, *people, **fields):
    table = Seated(table_id, "", {})
    for each in people:
        await api.join(table, token=each.token, **fields)
    return table


async def table_shown(api, table_id):
    return (await api.call("GetTable", table_id=table_id)).table


async def closed(api, table_id):
    async def reason():
        return (await table_shown(api, table_id)).close_reason

    return await eventually(reason)


class Cup:
    """A rated tournament of Cosmic Poker, unless told. The first of its players organises it."""

    def __init__(self, api, tournament_id, people):
        self.api, self.id, self.people = api, tournament_id, people
        self.tables = {}  # those that it has played, by id

    @classmethod
    async def opened(cls, api, count, **fields):
        people = await players(api, count)
        usual = {"game": "cosmic", "seats": 2, "rounds": 2, "rated": True, "pause_seconds": 0}
        made = await club_call(api, "CreateTournament", people[0].token, **usual | fields)
        cup = cls(api, made.tournament.id, people)
        for each in people:
            await cup.call("Join", each)
        return cup

    @classmethod
    async def started(cls, api, count, **fields):
        cup = await cls.opened(api, count, **fields)
        await cup.call("Start", cup.people[0])
        return cup

    def call(self, verb, person=None, **fields):
        token = getattr(person, "token", person) or ""
        return club_call(self.api, f"{verb}Tournament", token, tournament_id=self.id, **fields)

    async def until(self, condition):
        async def look():
            shown = await self.call("Get")
            return condition(shown) and shown

        return await eventually(look)

    async def ended(self):
        return await self.until(
            lambda shown: shown.tournament.end_reason and not shown.tournament.tables_pending
        )

    async def round(self, number):
        """Once its tables are open."""

        def is_open(shown):
            return len(shown.rounds) >= number and all(
                at.stage != "drawn" for at in shown.rounds[number - 1].tables
            )

        return (await self.until(is_open)).rounds[number - 1]

    def at(self, table):
        """Its players, in the order of `people`."""
        return [each for each in self.people if each.player.id in table.player_ids]

    async def play(self, table):
        """All leave, so that they come in the order of `people`. The jobs have yet to audit it."""
        self.tables[table.table_id] = seated = await sit(self.api, table.table_id, *self.at(table))
        await leave(self.api, seated, *reversed(seated.tokens))

    async def play_round(self, number, jobs):
        for table in (drawn := await self.round(number)).tables:
            await self.play(table)
        await jobs()
        await self.until(lambda shown: all(at.stage == "scored" for at in shown.rounds[number - 1].tables))
        return drawn

    async def standings(self):
        """In the order of `people`."""
        shown = {each.player.id: each for each in (await self.call("Get")).standings}
        return [shown.get(each.player.id) for each in self.people]

    async def points(self):
        return [each.points for each in await self.standings()]
