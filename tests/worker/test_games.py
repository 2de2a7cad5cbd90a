"""Whole games through the log and the API."""

import asyncio

import pytest

from facedown.engine.games import BUILT_IN
from tests.support.api import kinds

SHORT = {"cosmic": {"cosmic": {"hands": 2}}, "cockroach": {"cockroach": {"losing_count": 3}}}


@pytest.mark.parametrize("game", BUILT_IN)
async def test_two_workers_serve_one_table_with_its_seats_split(start_worker, game):
    first, second = await start_worker(), await start_worker()
    table = await first.table(game, 4, options=SHORT[game])
    workers = dict(zip(table.tokens, (first, second, first, second), strict=True))

    streams = await asyncio.gather(*(api.play_out(table, seat) for seat, api in workers.items()))

    last = streams[0][-1]
    assert last.over and "game-over" in kinds([last])
    for updates in streams:
        assert [update.seq for update in updates] == list(range(1, last.seq + 1))
        assert [update.hash for update in updates] == [update.hash for update in streams[0]]


@pytest.mark.parametrize("game", BUILT_IN)
async def test_history_and_resumed_streams_give_the_bytes_that_were_sent_live(start_worker, game):
    api = await start_worker()
    table = await api.table(game, 3, bots=1, options=SHORT[game])
    live = await asyncio.gather(*(api.play_out(table, seat) for seat in ("p1", "p2", None)))

    cold = await start_worker()
    for seat, updates in zip(("p1", "p2", None), live, strict=True):
        assert await cold.history(table, seat) == updates
        middle = updates[len(updates) // 2]
        resumed = cold.as_seat("Watch", table, seat, after_seq=middle.seq, after_hash=middle.hash)
        assert [response.update async for response in resumed] == updates[middle.seq :]


@pytest.mark.parametrize("game", BUILT_IN)
async def test_bots_play_a_table_to_its_end_with_nobody_connected(api, game):
    table = await api.table(game, 3, bots=3, options=SHORT[game])

    updates = await api.play_out(table, None)

    assert "game-over" in kinds(updates) and "timed-out" not in kinds(updates)
    assert not any(happening.secret for update in updates for happening in update.happenings)
