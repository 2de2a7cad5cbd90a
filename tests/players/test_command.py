"""`facedown players`."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from facedown.cli.players import command
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN
from tests.support.player_calls import erased, new_player, second_device, who


@pytest.fixture
def players(api):
    """Runs the command in a thread of this process."""

    def run(*arguments, token=ADMIN_TOKEN, typed=""):
        arguments = ["--server", api.address, "--token", token, *arguments]
        return asyncio.to_thread(CliRunner().invoke, command, arguments, typed, catch_exceptions=False)

    return run


async def test_it_lists_players_and_finds_one_by_name(api, players, processes):
    assert (await players()).stdout == "There are no players.\n"
    ann, bo, _ = [(await new_player(api, name)).player.id for name in ("Ann", "[bold]Bo", "Cy")]
    listed = await audit_calls.command(processes, "players", server=api.address, admin_token=ADMIN_TOKEN)
    assert ann in listed.stdout and bo in listed.stdout and "[bold]Bo" in listed.stdout
    found = json.loads((await players("list", "--name", "ANN", "--json")).stdout)
    assert ([each["id"] for each in found["players"]], found["more"]) == ([ann], False)
    assert "There are more" in (await players("--limit", "2")).stdout
    assert (await players("--name", "Di")).stdout == "No player has such a name.\n"
    refused = await players(token="")
    assert (refused.exit_code, refused.stderr) == (1, "This needs the admin token. Give it with --token.\n")


async def test_it_shows_devices_and_seats_to_the_admin_alone(api, players):
    ann, table = await new_player(api), await api.table(joining=0)
    await api.join(table, token=await second_device(api, ann.token))
    shown = (await players("show", ann.player.id)).stdout
    for words in "Ann", "guest", "(created)", "(link code)", f"{table.id} p1, cockroach, open":
        assert words in shown
    as_json = json.loads((await players("show", ann.player.id, "--json")).stdout)
    assert (len(as_json["details"]["devices"]), as_json["seats"][0]["table_id"]) == (2, table.id)
    public = (await players("show", ann.player.id, token="")).stdout
    assert [line.split()[0] for line in public.splitlines()] == ["Player", "Name", "Made"]
    assert (await players("show", "Ann")).stderr == "There is no player with that id.\n"


async def test_it_exports_a_player_and_deletes_it_only_when_told_to(api, players):
    ann = await new_player(api)
    lines = [*map(json.loads, (await players("export", ann.player.id)).stdout.splitlines())]
    assert (lines[0]["player"], lines[1]["name"]) == (ann.player.id, "Ann")
    for typed in "n\n", "":
        assert (await players("delete", ann.player.id, typed=typed)).exit_code == 1
    assert await who(api, ann.token) == ann.player.id
    assert (await players("delete", ann.player.id, typed="y\n")).exit_code == 0
    await erased(api, ann.player.id)
    assert "deleted and erased" in (await players("show", ann.player.id)).stdout
    assert "deleted already" in (await players("delete", ann.player.id, "--yes")).stdout
