"""`facedown bench` and its runs, against real workers. Nothing here depends on how fast they are."""

import asyncio
import json
import signal
import socket
from contextlib import aclosing

import pytest

from facedown.cli.bench import report_text
from facedown.client import AsyncClient, Refused
from facedown.load.games import actions, take_seats
from facedown.load.runs import Plan, Report, Run
from tests.support.api import ADMIN_TOKEN, eventually


async def live_tables(api):
    return (await api.call("ListTables", ADMIN_TOKEN, all_live=True)).tables


def run_at(api, plan):
    return Run(plan, lambda _: AsyncClient(api.address))


@pytest.mark.parametrize(("game", "options"), [("cockroach", {"losing_count": 2}), ("cosmic", {"hands": 1})])
async def test_each_move_of_a_game_is_one_action(api, game, options):
    async with AsyncClient(api.address) as client:
        table_id = (await client.create_table(game, 4, options=options, turn_seconds=0)).table.id
        played = [each async for each in actions(client, table_id, await take_seats(client, table_id))]
        last = (await client.get_table(table_id)).update
    assert last.over
    # The table's making and its four joins come before the first move.
    assert [action.update.seq for action in played] == list(range(6, last.seq + 1))


async def test_a_refused_subscription_is_raised(api):
    table = await api.table(seats=4)
    async with (
        AsyncClient(api.address) as client,
        aclosing(actions(client, table.id, table.tokens | {"p2": "not its token"})) as played,
    ):
        with pytest.raises(Refused) as caught:
            await anext(played)
    assert caught.value.reason == "WRONG_TOKEN"


async def test_a_run_ends_by_itself_and_closes_only_its_own_tables(api):
    other = await api.table()
    run = run_at(api, Plan("cockroach", tables=3, seconds=0.2))
    assert (await run.measure()).tables == 3
    assert [table.id for table in await live_tables(api)] == [other.id]
    assert not run.open_tables


async def test_a_run_stopped_while_seating_leaves_no_table(api):
    run = run_at(api, Plan("cockroach", tables=60, seconds=3600))
    measuring = asyncio.create_task(run.measure())
    await eventually(lambda: live_tables(api))
    run.stop.set()
    await measuring
    assert not await live_tables(api)


async def test_the_admin_token_lifts_the_rate_limits(start_worker):
    api = await start_worker(creates_per_minute=1, joins_per_minute=1, create_needs_admin=True)
    report = await run_at(api, Plan("cockroach", tables=3, seconds=0.1, token=ADMIN_TOKEN)).measure()
    assert report.tables == 3


async def test_ctrl_c_closes_the_tables_and_still_reports(api, processes):
    async def playing():
        tables = await live_tables(api)
        heads = [(await api.call("GetTable", table_id=table.id)).update.seq for table in tables]
        return len(heads) == 2 and min(heads) > 10

    bench = processes.start("bench", "--server", api.address, "--tables", 2, "--seconds", 3600, "--json")
    await eventually(playing)
    bench.send_signal(signal.SIGINT)
    assert await asyncio.to_thread(bench.wait) == 0, bench.output
    report = json.loads(bench.output[bench.output.index("{") :])
    assert (report["game"], report["tables"]) == ("cockroach", 2)
    assert report["actions_per_second"] == pytest.approx(report["actions"] / report["seconds"], rel=0.2)
    latency = report["latency_ms"]
    assert 0 < latency["p50"] <= latency["p90"] <= latency["p99"] <= latency["max"]
    assert not await live_tables(api)


@pytest.mark.parametrize(
    ("setting", "advice"),
    [("joins_per_minute", "Give the admin token with --token"), ("streams_per_client", "fewer --tables")],
)
async def test_a_limit_is_explained_and_leaves_no_table(start_worker, processes, setting, advice):
    api = await start_worker(**{setting: 2})
    arguments = "bench", "--server", api.address, "--tables", 4, "--seconds", 3600
    done = await asyncio.to_thread(processes.run, *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert advice in done.stderr
    assert f"FACEDOWN_{setting.upper()}" in done.stderr
    assert not await live_tables(api)


async def test_a_wrong_admin_token_is_refused_at_once(api, processes):
    done = await asyncio.to_thread(processes.run, "bench", "--server", api.address, "--token", "x" * 20)
    assert (done.returncode, done.stdout) == (1, "")
    assert "admin token" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("--game", "snap"), "There is no game"), (("--seconds", "nan"), "--seconds")],
)
def test_bad_arguments_are_refused_before_any_call(processes, arguments, words):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = processes.run("bench", "--server", f"127.0.0.1:{unheard.getsockname()[1]}", *arguments)
    assert done.returncode == 2
    assert words in done.stderr


@pytest.mark.parametrize(("client_cpu", "warned"), [(0.3, False), (0.97, True)])
def test_the_report_says_when_the_command_itself_may_be_the_limit(client_cpu, warned):
    text = report_text(
        Report("cockroach", 20, 10.0, 25_000, 200, 2500.0, {"p50": 7.5, "p99": 21.0}, client_cpu)
    )
    assert "2,500 actions a second" in text
    assert "p50 7.5 ms, p99 21 ms" in text
    assert ("may be the limit" in text) == warned
