"""Queues and tournaments on the kinds of Redis that have several servers."""

import asyncio

from tests.store.steps import on
from tests.support.matches import Cup, found, search


@on("sentinel", "cluster")
async def test_a_tournament_is_played_and_its_players_then_find_a_game(quick_looks, start_worker, jobs):
    api = await start_worker(replicas=1)
    cup = await Cup.started(api, 2, rounds=1, title="Cup")
    await cup.play_round(1, jobs)
    assert (await cup.ended()).tournament.title == "Cup" and await cup.points() == [1, 0]
    assert len(set(await asyncio.gather(*(found(search(api, each.token)) for each in cup.people)))) == 1
