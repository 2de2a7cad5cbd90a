"""Finding a game and playing a tournament with the client."""

import asyncio

import pytest

from facedown.client import Client, Passing
from tests.support.api import ADMIN_TOKEN
from tests.support.matches import wait_for_all_but
from tests.support.playing import default_bot, new_player, running
from tests.support.scribe import SHORT

pytestmark = pytest.mark.usefixtures("quick_looks")

AT_ONCE = Passing(0)


async def test_find_game_searches_again_after_a_no_show_and_misses_no_update(
    start_worker, tmp_path, monkeypatch
):
    api = await start_worker(show_up_seconds=2)
    counts = []

    def find(client, token, name):
        seat = client.find_game("cosmic", 2, token, receipt=tmp_path / name, on_waiting=counts.append)
        return seat, next(seat.updates()).seq

    with Client(api.address) as client:
        ann, bob, absent = [await asyncio.to_thread(client.create_player, name) for name in "ABC"]
        wait_for_all_but(monkeypatch, absent)
        first = asyncio.create_task(asyncio.to_thread(find, client, ann.token, "ann"))
        missed = (await asyncio.to_thread(list, client.matchmake("cosmic", 2, absent.token)))[-1].table_id
        (one, seq), (other, _) = await asyncio.gather(
            first, asyncio.to_thread(find, client, bob.token, "bob")
        )
    assert missed != one.table.id == other.table.id and seq == 1 and 1 in counts
    assert missed not in (tmp_path / "ann").read_text()


async def test_bots_play_a_whole_tournament(client, jobs, tmp_path):
    options = SHORT["cosmic"] | {"hands": 1}
    made = await client.create_tournament("cosmic", 2, 2, ADMIN_TOKEN, options=options, pause_seconds=0)
    tokens = [await new_player(client, name) for name in "ABC"]
    for token in tokens:
        await client.join_tournament(made.id, token)

    async def play(token, receipts=None):
        games = 0
        async for seat in client.tournament_seats(made.id, token, receipts=receipts, passing=AT_ONCE):
            await seat.play(default_bot)
            assert "own entropy" in seat.checked
            games += 1
        return games

    async def audit():
        while True:
            await jobs()
            await asyncio.sleep(0.1)

    await client.start_tournament(made.id, ADMIN_TOKEN)
    async with running(audit()):
        games = await asyncio.gather(play(tokens[0], tmp_path), *map(play, tokens[1:]))
    shown = await client.get_tournament(made.id)
    assert (sorted(games), len(list(tmp_path.glob("*.jsonl")))) == ([1, 1, 2], games[0])
    assert (shown.tournament.end_reason, sum(each.points for each in shown.standings)) == ("completed", 4)
