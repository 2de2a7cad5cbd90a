"""Finding a game, and tournaments, from the command line."""

import asyncio
import re

import pytest

from facedown.client import Passing
from tests.cli.terminals import DEFAULTS, table_in
from tests.support.matches import found, players, search, wait_for_all_but
from tests.support.playing import default_bot, new_player, running

pytestmark = pytest.mark.usefixtures("quick_looks")


async def test_find_goes_back_to_the_queue_after_a_no_show(facedown, start_worker, client, monkeypatch):
    api = await start_worker(show_up_seconds=2)
    absent, bob = await players(api, 2)
    wait_for_all_but(monkeypatch, absent)
    line = "play cosmic --find --seats 2 --rated --name Ann"
    finding = asyncio.create_task(facedown(line, "default\nquit\n", server=api.address))
    missed = await found(search(api, absent.token, rated=True))
    seat = await client.find_game("cosmic", 2, bob.token, rated=True, passing=Passing(0))
    async with running(seat.play(default_bot)):
        output = await finding
    assert table_in(output) == missed and "back to the front" in output and "A friend joins" not in output
    assert f"at table {seat.table.id}" in output and seat.table.rated


async def test_an_organiser_makes_a_tournament_plays_it_and_checks_its_draws(facedown, client, jobs):
    line = (
        "tournaments create cosmic --title Cup --seats 2 --rounds 2 -o hands=1 --pause-seconds 0 --name Ann"
    )
    cup = re.search(r"Tournament (\w+)", await facedown(line))[1]
    [bob, ann] = (
        await new_player(client, "Bob[red]"),
        asyncio.create_task(facedown(f"play {cup} --tournament --name Ann --pass-delay 0", DEFAULTS)),
    )
    await client.join_tournament(cup, bob)
    async for each in client.watch_tournament(cup):
        if each.tournament.players == 2:
            break
    await facedown(f"tournaments --name Ann start {cup}")
    async for seat in client.tournament_seats(cup, bob, passing=Passing(0)):
        await seat.play(default_bot)
        await jobs()
    output = await ann
    assert (
        output.count("You are p") == 2 and "The tournament is over." in output and "--rematch" not in output
    )
    shown = await facedown(f"tournaments show http://club.test/#/tournament/{cup}")
    assert "Bob[red]" in shown and "every draw follows from the secret" in shown
