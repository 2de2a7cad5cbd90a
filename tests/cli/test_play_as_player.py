"""The terminal's players: their keys, devices, kept seats and rematches."""

import asyncio
import json
import re
import signal

import pytest

from facedown.client import AsyncClient
from facedown.v1.table_pb2 import PRESENCE_FREE, TABLE_STATE_OPEN
from tests.cli.terminals import DEFAULTS, table_in
from tests.support.api import ADMIN_TOKEN, kinds
from tests.support.playing import SHORT, default_bot, new_player, running
from tests.support.processes import FACEDOWN


@pytest.fixture
def phone(api, processes, tmp_path):
    """Runs a command on another device: with a state folder of its own."""

    async def run(line, stdin="", status=0):
        program = ["env", f"XDG_STATE_HOME={tmp_path / 'phone'}", *FACEDOWN]
        ran = await asyncio.to_thread(
            processes.run, *line.split(), stdin=stdin, program=program, server=api.address
        )
        assert ran.returncode == status and "Traceback" not in ran.stderr, ran.stdout + ran.stderr
        return ran.stdout + ran.stderr

    return run


async def test_each_name_is_a_player_that_signs_and_lasts(facedown, client, tmp_path):
    tables = []
    for line in (
        "--name Ann --bot easy",
        "--name Ann --no-stand-in --require-reveals",
        "--name Bob --unsigned",
    ):
        output = await facedown(f"play cockroach {line}", "quit\n")
        tables.append((await client.get_table(table_in(output))).table)
    ann, again, bob = (table.players[0] for table in tables)
    assert "" != ann.player_id == again.player_id != bob.player_id != ""
    assert b"" != ann.public_key != again.public_key and bob.public_key == b""
    assert [table.stand_in for table in tables] == [True, False, True]
    assert (ann.allow_missing_reveal, again.allow_missing_reveal) == (True, False)
    assert (tables[0].owner_player_id, tables[0].players[1].bot) == (ann.player_id, "easy")
    assert [file.stat().st_mode & 0o777 for file in tmp_path.glob("facedown/players/*.json")] == [0o600] * 2


async def test_a_second_device_carries_on_until_it_is_signed_out(facedown, phone, client):
    # Nobody can lose before the fourth round, which with three seats is Ann's again.
    table_id = table_in(await facedown("play cockroach --name Ann --seats 3 --turn-seconds 0"))
    code = re.search(r"sign-in (\S+)", await facedown("profile --name Ann link"))[1]
    assert "signed in as Ann" in await phone(f"profile sign-in {code}")
    assert table_id in await phone("play")
    output = await phone(f"play {table_id}", "default\n")
    assert "You are p1" in output and "Another device signs for this seat" in output
    assert kinds(await client.get_history(table_id)).count("rekeyed") == 1

    await facedown("profile --name Ann sign-out --others")
    assert "no longer signed in as Ann" in await phone(f"play {table_id}", status=1)
    output = await facedown(f"play {table_id}", DEFAULTS)
    assert "key was changed, and not by this device" in " ".join(output.split())
    assert re.search(r"Remark at event \d+: The key of p1 was changed", output)
    await facedown(re.search(r"Check every move: facedown (.*)", output)[1])


async def test_quit_frees_a_seat_until_the_table_is_full_and_its_owner_comes_back(facedown, client):
    bob = await client.create_player("Bob")
    output = await facedown(f"play cockroach --reserve {bob.player.id}", "table\nquit\n")
    assert "1 kept for 0:0" in output and "your seat is free" in output
    table = (await client.get_table(table_in(output))).table
    assert table.state == TABLE_STATE_OPEN and list(table.reserved_for) == [bob.player.id]
    assert [each.presence == PRESENCE_FREE for each in table.players] == [True, True, False, False]
    output = await facedown(f"play {table.id}", "bots easy\n" + DEFAULTS)
    assert "your entropy and first deal" in output


@pytest.mark.parametrize("going", [signal.SIGHUP, "\x03"])
async def test_a_closed_terminal_frees_its_seat_too(api, client, terminal, going):
    table_id = (await client.create_table("cockroach", 3)).table.id
    ann = terminal(f"play {table_id} --server {api.address}")
    await ann.shows("Waiting for 2 more")
    ann.type(going) if isinstance(going, str) else ann.send_signal(going)
    assert await asyncio.to_thread(ann.wait) == 0
    assert (await client.get_table(table_id)).table.players[0].presence == PRESENCE_FREE


async def test_a_terminal_hears_of_a_ruling_and_a_rematch_and_takes_its_seat(api, client, terminal):
    bob = await new_player(client, "Bob")
    made = await client.create_table("cockroach", 3, bots=1, options=SHORT, turn_seconds=0, player=bob)
    seat = await client.join(made.table.id, player=bob)
    ann = terminal(f"play {made.table.id} --name Ann --server {api.address}")
    async with running(seat.play(default_bot)):
        await ann.shows("The game starts")
        ann.type("dispute odd cards\r")
        dispute_id = (await ann.shows(r"disputed, as ([\w-]+)\."))[1]
        await client.rule_on_dispute(dispute_id, ADMIN_TOKEN, upheld=False, note="All is well.")
        while not seat.latest.over:
            ann.type("default\r")
            await asyncio.sleep(0.1)
    await ann.shows(r"is\s+(│\s+)?dismissed")
    await ann.shows("Type 'rematch'")
    rematch = (await seat.rematch()).table
    await ann.shows("A seat is kept for you")
    ann.type("rematch\r")
    await ann.shows(f"You are p1 at table {rematch.id}")
    assert (await client.get_table(rematch.id)).table.players[0].player_id == seat.table.players[1].player_id


async def test_the_terminal_says_what_it_did_not_check(facedown, start_worker):
    server = (await start_worker(reveal_seconds=1)).address
    async with AsyncClient(server) as client:
        made = await client.create_table("cockroach", 3, bots=2, options=SHORT)
        seat = await client.join(made.table.id, player=await new_player(client))  # and never reveals
        output = await facedown(f"play {made.table.id} --token {seat.ticket.token}", DEFAULTS, server=server)
    assert "Your entropy was left out" in output.partition("> default")[0]
    assert "Checked and sound: signatures, commitment and first deal." in output
    assert "Not checked: that the deal has entropy of yours" in output


async def test_a_forged_record_is_announced(facedown, relay):
    relay.alter_record = lambda lines: lines.replace(" as ", " as  ", 1)
    output = await facedown("play cockroach -o losing_count=2", DEFAULTS, status=1, server=relay.address)
    assert "DO NOT TRUST THIS GAME" in output and "Checked" not in output


async def test_a_host_that_makes_no_player_is_played_at_without_one(facedown, client, relay):
    relay.unknown = {"CreatePlayer", "DescribeSignIn"}
    output = await facedown("play cockroach --name Ann", "quit\n", server=relay.address)
    mine = (await client.get_table(table_in(output))).table.players[0]
    assert "too old" in output and (mine.name, mine.player_id, mine.public_key) == ("Ann", "", b"")


async def test_a_profile_is_renamed_recovered_exported_and_deleted(facedown, phone, client):
    assert "has no player" in await facedown("profile", status=1)
    await facedown("play cockroach", "quit\n")
    await facedown("profile rename Anna")
    assert "only device" in await facedown("profile sign-out", status=1)
    code = re.search(r"--recovery (\S+)", await facedown("profile --name Anna recovery-code"))[1]
    await phone(f"profile sign-in --recovery {code}")
    assert re.search(r"Anna, a guest.*device 1.*device 2.*\(this one\).*p1 at", await phone("profile"), re.S)
    assert "Anna" in str([json.loads(line) for line in (await phone("profile export")).splitlines()])
    await phone("profile delete --yes")
    assert await client.list_players(ADMIN_TOKEN) == []
