"""Retries, failover, resumed streams and errors."""

import asyncio
import re
import signal
import sys
from pathlib import Path

import pytest
from grpc import StatusCode

from facedown.client import AsyncClient, BadMove, Client, HistoryLost, Refused, Timing, TooLate, Unreachable
from facedown.engine import Move
from facedown.v1 import club_service_pb2, moderation_service_pb2, player_service_pb2, webhook_service_pb2
from facedown.v1 import table_service_pb2 as pb
from tests.support.api import ADMIN_TOKEN, kinds
from tests.support.playing import (
    against_bots,
    collect,
    default_bot,
    remember_table,
    running,
    until,
    until_asked,
)
from tests.support.processes import free_port


@pytest.mark.parametrize(
    "api_file", [pb, player_service_pb2, club_service_pb2, moderation_service_pb2, webhook_service_pb2]
)
def test_every_rpc_for_tables_and_players_has_a_method(api_file):
    rpcs = [rpc for service in api_file.DESCRIPTOR.services_by_name.values() for rpc in service.methods]
    names = {re.sub(r"(?<=.)([A-Z])", r"_\1", rpc.name).lower() for rpc in rpcs} - {"play"} | {"play_stream"}
    assert names <= set(dir(AsyncClient)) & set(dir(Client))


async def test_a_write_whose_reply_is_lost_happens_once(relay, relayed, client):
    relay.lose = {"CreateTable", "JoinTable", "RevealEntropy", "Act", "Chat"}
    seat = await against_bots(relayed, options={})  # the bots could end a short game by themselves
    await until_asked(seat)
    await seat.chat("hello")
    await seat.act(seat.prompt.default_move)
    assert not relay.lose
    assert len((await client.list_tables(all_live=True, token=ADMIN_TOKEN)).tables) == 1
    mine = [
        each.kind
        for update in await client.get_history(seat.table.id)
        for each in update.happenings
        if each.seat == "p1"
    ]
    assert [mine.count(kind) for kind in ("joined", "revealed", "chat", "offered")] == [1, 1, 1, 1]


async def test_every_call_about_a_table_names_it_for_proxies(relay, relayed):
    seat = await against_bots(relayed)
    await seat.play(default_bot)
    routes = {(name, metadata.get("facedown-table")) for name, metadata, _ in relay.calls}
    about_it = ("GetTable", "JoinTable", "Watch", "RevealEntropy", "Act")
    assert routes == {("CreateTable", None), *((name, seat.table.id) for name in about_it)}


async def test_a_dead_address_is_passed_over_even_with_no_patience(api):
    async with AsyncClient(f"127.0.0.1:{free_port()},{api.address}", timing=Timing(patience=0)) as client:
        assert [game.name for game in await client.describe_games()] == ["cockroach", "cosmic"]


async def test_nobody_answering_is_an_error_that_names_the_addresses():
    address = f"127.0.0.1:{free_port()}"
    async with AsyncClient(address, timing=Timing(patience=0.1)) as client:
        with pytest.raises(Unreachable, match=address) as caught:
            await client.describe_games()
    assert (caught.value.code, caught.value.reason) == (StatusCode.UNAVAILABLE, "UNREACHABLE")


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
async def test_play_goes_on_at_another_worker_with_nothing_missed(fault, api, redis_url, processes):
    doomed = await asyncio.to_thread(processes.worker, redis_url)
    async with AsyncClient([doomed.address, api.address], timing=Timing(deadline=1)) as client:
        seat, seen, batches = await against_bots(client, options={}), [], []
        stream = client.play_stream()
        number = stream.subscribe(seat.table.id, seat.ticket.token, after_seq=0)
        async with running(collect(seat.updates(), seen)), running(collect(stream, batches)) as streaming:
            await until(lambda: seat.prompt and batches)
            client.connection.fail_over(api.address)  # in case a slow start has already sent it there
            doomed.send_signal(fault)
            request_id = stream.move(number, seat.prompt.id, seat.prompt.default_move)
            await seat.chat("anybody there?")
            await until(lambda: {"chat", "offered"} <= set(kinds(seen)))
            await client.close_table(seat.table.id, ADMIN_TOKEN)
            await streaming
            await until(lambda: seat.latest.over)
        history = await client.get_history(seat.table.id, seat.ticket.token)
    assert seen == history == [each.update for batch in batches for each in batch.updates]
    assert [(each.request_id, each.seq > 0) for batch in batches for each in batch.results] == [
        (request_id, True)
    ]


async def test_a_stream_without_heartbeats_is_opened_elsewhere(api, relay):
    table, relay.mute = await api.table(), True
    async with AsyncClient([relay.address, api.address], timing=Timing(silence=1)) as client:
        assert (await anext(client.watch(table.id).updates())).seq == 4
    assert relay.calls


async def test_a_watch_is_told_when_its_history_is_gone(api, client, store, start_worker):
    table = await api.table()
    roll_back = remember_table(store, table.id)
    lost = await api.as_seat("Chat", table, "p1", text="this will be lost")
    roll_back()
    other = await start_worker()
    await other.as_seat("Chat", table, "p1", text="another history")
    async with AsyncClient(other.address) as client:
        with pytest.raises(HistoryLost) as caught:
            await collect(client.watch(table.id, after_seq=lost.seq, after_hash=lost.hash), [])
    assert caught.value.reason == "HISTORY_LOST"


async def test_refusals_have_a_type_a_code_a_reason_and_a_sentence(client):
    seat = await against_bots(client)
    prompt = await until_asked(seat)
    with pytest.raises(BadMove, match="must offer") as caught:
        await seat.act(Move("accept"))
    assert (caught.value.code, caught.value.reason) == (StatusCode.INVALID_ARGUMENT, "ILLEGAL_MOVE")
    await seat.act(prompt.structured_default)
    with pytest.raises(TooLate):
        await seat.act(prompt.default_move, prompt.id)
    for call, reason in [
        (client.get_table("é\n"), "UNKNOWN_TABLE"),
        (client.get_table(seat.table.id, "é\n"), "WRONG_TOKEN"),
        (client.create_table("cockroach", 3, options={"dek": "jokers"}), "BAD_OPTIONS"),
        (client.create_table("cosmic", 3, options={"hands": "many"}), "BAD_OPTIONS"),
        (client.create_table("cosmic", 3, options={"powers": 3}), "BAD_OPTIONS"),
        (client.create_table("cosmic", 3, options={"hands": -1}), "BAD_OPTIONS"),
        (client.create_table("cosmic", 3, options={"redeal_powers": 2**70}), "BAD_OPTIONS"),
        (client.create_table("cosmic", 3, options={"handicap": "{clone=30}"}), "BAD_OPTIONS"),
    ]:
        with pytest.raises(Refused) as caught:
            await call
        assert caught.value.reason == reason


async def test_a_refused_subscription_leaves_the_rest_of_a_play_stream(api, client):
    table, stream, batches = await api.table(), client.play_stream(), []
    good, bad = stream.subscribe(table.id), stream.subscribe(table.id, "not a token")
    async for batch in stream:
        batches.append(batch)
        if batch.updates:
            stream.unsubscribe(good)
    assert [each.subscription for batch in batches for each in batch.updates] == [good]
    errors = [(each.subscription, each.status.reason) for batch in batches for each in batch.errors]
    assert errors == [(bad, "WRONG_TOKEN")]


async def test_the_manual_s_programs_run_and_import_nothing_of_the_server(api, processes):
    manual = (Path(__file__).parents[2] / "docs" / "python-client.md").read_text()
    programs = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    check = "import sys; print({'redis', 'celery', 'facedown.worker'} & set(sys.modules))"
    script = programs.replace("127.0.0.1:50051", api.address) + check
    ran = await asyncio.to_thread(processes.run, "-c", script, program=[sys.executable])
    assert (ran.returncode, ran.stderr) == (0, "")
    assert ran.stdout.count("and loses.") == 3
    assert ran.stdout.endswith("set()\n")
