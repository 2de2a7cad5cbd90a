"""`facedown results`, `ratings` and `leaderboard`, and a rated table from the terminal."""

import asyncio
import json
import re
from functools import partial
from importlib import import_module

import pytest
from typer import Typer
from typer.testing import CliRunner

from facedown.terminal.saved_players import SavedPlayer
from tests.support.api import ADMIN_TOKEN, eventually
from tests.support.club_calls import rated_game, void
from tests.support.player_calls import new_player, new_players


@pytest.fixture
def run(api, tmp_path, monkeypatch):
    """Runs a command in a thread of this process."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))

    async def run(line, status=0):
        name, *arguments = line.split()
        if not isinstance(app := import_module(f"facedown.cli.{name}").command, Typer):
            (wrapper := Typer()).command()(app)
            app = wrapper
        invoke = partial(
            CliRunner().invoke, app, ["--server", api.address, *arguments], catch_exceptions=False
        )
        ran = await asyncio.to_thread(invoke)
        assert ran.exit_code == status, ran.output
        return ran.output

    return run


async def test_a_player_finds_its_games_replays_one_and_sees_its_rating(api, jobs, run):
    assert "Nobody has played" in await run("leaderboard cockroach")
    assert "There are no results" in await run("results")
    players = [await new_player(api, name) for name in ("[bold]Ann", "Bo", "Cy")]
    ann = players[0].player.id
    SavedPlayer(ann, ["Ann"], [api.address], players[0].token).save()
    voided = await rated_game(api, *reversed(players))
    await void(api, voided)
    await jobs()
    table = await rated_game(api, *players)
    await jobs()

    mine = (await run("results --mine --name Ann")).splitlines()
    assert mine[0].endswith(f"cockroach, rated  {table.id}") and mine[4].endswith(f"rated, VOID  {voided.id}")
    assert mine[1:4] == ["  1. p1, gone · [bold]Ann", "  2. p2, gone · Bo", "  3. p3, gone · Cy"]
    public = await run(f"results cockroach --player {ann} --limit 1 --name Nobody")
    assert table.id not in public and "There are more" in public
    assert "everybody has left" in await run(f"replay {table.id} --name Ann")

    [best, *_] = json.loads(await run("leaderboard cockroach --json"))["entries"]
    assert re.search(rf"1 +{best['rating']}\? +1 +{ann} +\[bold\]Ann", await run("leaderboard cockroach"))
    shown = await run("ratings --name Ann")
    assert f"cockroach: {best['rating']} (provisional), rank 1, 1 rated game" in shown
    assert re.search(rf"\+{best['rating'] - 1000} +{best['rating']}", shown)
    assert (
        json.loads(await run(f"ratings {ann} --json"))["history"]["cockroach"][0]["rating"] == best["rating"]
    )

    assert "not signed in" in await run("ratings --name Nobody", 1)
    assert "cockroach" in await run("leaderboard chess", 1)
    assert "one game" in await run("results --follow 0", 2)


async def test_the_admin_filters_tables(api, run):
    waiting, playing = await api.table(joining=1), await api.table()
    listed = await run(f"tables --token {ADMIN_TOKEN} --game cockroach --state playing")
    assert playing.id in listed and waiting.id not in listed
    assert await run(f"tables --token {ADMIN_TOKEN} --game cosmic list") == "No such table is live.\n"


async def test_a_rated_table_is_made_in_the_terminal_and_followed(api, client, facedown, processes, jobs):
    following = processes.start("results", "cockroach", "--follow", 0, server=api.address, token=ADMIN_TOKEN)
    assert "It is rated" in await facedown("play cockroach --rated --seats 3 --name Ann", "quit\n")
    [table] = (await client.list_tables(all_live=True, token=ADMIN_TOKEN)).tables
    assert table.rated and not table.stand_in and not any(each.bot for each in table.players)

    ended = await rated_game(api, *await new_players(api))
    await jobs()
    line = await eventually(lambda: asyncio.to_thread(lambda: following.output))
    assert json.loads(line)["result"]["table_id"] == ended.id
