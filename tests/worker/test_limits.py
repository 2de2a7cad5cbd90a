"""Limits, tokens and TLS."""

import asyncio
import json
import urllib.request
from pathlib import Path

import grpc
import pytest
import trustme
from prometheus_client.metrics import MetricWrapperBase

from facedown.settings import Settings
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub
from facedown.worker import metrics, table_calls
from tests.support.api import ADMIN_TOKEN, Api, eventually, kinds, next_update, refused


@pytest.mark.parametrize(
    "text", ["\x1b[2J", "two\nlines", "a\rb", "a\x00b", "a\x9bb", "a\u2028b", "a\u202eb", "x" * 501]
)
async def test_names_and_chat_are_one_short_line(api, text):
    table = await api.table(joining=1)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "A name"):
        await api.join(table, name=text)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "A chat line"):
        await api.as_seat("Chat", table, "p1", text=text)
    assert (await api.now(table)).seq == 2


async def test_names_and_chat_are_kept_as_typed(api):
    text = '<b>[red]"\\u0041" é 👩‍🚀 שלום'
    table = await api.table(joining=0)
    await api.join(table, name=text)
    await api.as_seat("Chat", table, "p1", text=text)
    assert [update.happenings[0].word for update in (await api.history(table))[1:]] == [text, text]


async def test_sizes(api):
    table = await api.table()
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "at most 128"):
        await api.act(table, "p1", request_id="x" * 129)
    with refused("RESOURCE_EXHAUSTED", None, "larger than max"):
        await api.as_seat("Chat", table, "p1", text="x" * 5_000_000)
    stream = api.stub.Play()
    await stream.write(pb.PlayRequest(unsubscribe=range(5001)))
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "at most 5000"):
        await stream.read()


async def test_rates_of_creating_joining_and_chat(start_worker):
    api = await start_worker(creates_per_minute=1, joins_per_minute=2, chats_per_minute=1)
    table = await api.table(joining=2)
    await api.as_seat("Chat", table, "p1", text="one")
    for call in (api.table, lambda: api.join(table), lambda: api.as_seat("Chat", table, "p1", text="two")):
        with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED", "a minute"):
            await call()
    await api.as_seat("Chat", table, "p2", text="my own allowance")
    await api.call("CreateTable", ADMIN_TOKEN, game="cockroach", seats=3)


async def test_clients_behind_a_trusted_proxy_are_counted_apart(start_worker):
    async def create(api, forwarded):
        request = pb.CreateTableRequest(game="cockroach", seats=3)
        await api.stub.CreateTable(request, metadata=[("x-forwarded-for", forwarded)])

    trusting = await start_worker(creates_per_minute=1, proxies=1)
    await create(trusting, "192.0.2.1")
    await create(trusting, "192.0.2.2")
    with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
        await create(trusting, "192.0.2.99, 192.0.2.1")
    wary = await start_worker(creates_per_minute=1)
    await create(wary, "192.0.2.1")
    with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
        await create(wary, "192.0.2.2")


async def test_no_limit_refuses_a_legal_move_or_an_ending(start_worker, monkeypatch):
    monkeypatch.setattr(table_calls, "MOST_SOCIAL_EVENTS", 1)
    api = await start_worker(refusals_per_minute=2)
    table = await api.table(options={"cockroach": {"losing_count": 2}})
    await api.as_seat("Chat", table, "p1", text="the last word")
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "chat"):
        await api.as_seat("Chat", table, "p2", text="one more")
    with refused("INVALID_ARGUMENT", "MALFORMED_MOVE"):
        await api.act(table, "p1", "nonsense")
    with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED", "refusals"):
        await api.act(table, "p1", "nonsense")

    streams = await asyncio.gather(*(api.play_out(table, seat) for seat in table.tokens))

    assert "game-over" in kinds(streams[0])


async def test_streams_and_subscriptions_of_one_client(start_worker):
    api = await start_worker(streams_per_client=2, subscriptions_per_client=1)
    table = await api.table()
    watch, play = api.call("Watch", table_id=table.id), api.stub.Play()
    await next_update(watch)
    await play.write(pb.PlayRequest(subscriptions=[{"id": each, "table_id": table.id} for each in (1, 2)]))
    [error] = (await play.read()).errors
    assert (error.subscription, error.status.reason) == (2, "LIMIT_REACHED")
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "2 streams"):
        await api.call("Watch", table_id=table.id).read()

    play.cancel()

    async def subscribes_again():
        again = api.stub.Play(iter([pb.PlayRequest(subscriptions=[{"table_id": table.id}])]))
        try:
            return (await again.read()).updates
        except grpc.aio.AioRpcError:
            return None

    assert await eventually(subscribes_again)


async def test_a_host_can_keep_creating_to_the_admin(start_worker):
    api = await start_worker(create_needs_admin=True)
    with refused("UNAUTHENTICATED", "MISSING_TOKEN", "admin"):
        await api.table()
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "admin"):
        await api.call("CreateTable", "guess", game="cockroach", seats=3)
    assert (await api.call("CreateTable", ADMIN_TOKEN, game="cockroach", seats=3)).owner_token


async def test_without_an_admin_token_nobody_is_admin(start_worker):
    api = await start_worker(admin_token=None)
    for token, code, reason in (
        ("", "UNAUTHENTICATED", "MISSING_TOKEN"),
        (ADMIN_TOKEN, "PERMISSION_DENIED", "NOT_ALLOWED"),
    ):
        with refused(code, reason):
            await api.call("ListTables", token, all_live=True)


async def test_grpc_over_tls(start_worker, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    api = await start_worker(tls_cert=tmp_path / "cert.pem", tls_key=tmp_path / "key.pem")

    trust = grpc.ssl_channel_credentials(authority.cert_pem.bytes())
    async with grpc.aio.secure_channel(api.address, trust) as channel:
        assert (await TableServiceStub(channel).DescribeGames(pb.DescribeGamesRequest())).games
    with refused("UNAVAILABLE", None):
        await api.stub.DescribeGames(pb.DescribeGamesRequest())


async def test_metrics_and_the_structured_log(processes, redis_url):
    worker = processes.start("worker", "--redis", redis_url, "--port", 0, "--metrics-port", 0).listening()
    listening = json.loads(worker.output.splitlines()[-1])
    async with Api(worker.address) as api:
        table = await api.table()
        stream = api.call("Watch", table_id=table.id)
        await next_update(stream)
        with refused("INVALID_ARGUMENT", "MALFORMED_MOVE"):
            await api.act(table, "p1", "nonsense")
        await api.act(table, "p1")
        with urllib.request.urlopen(f"http://127.0.0.1:{listening['metrics_port']}/metrics") as page:
            lines = page.read().decode().splitlines()

    assert (listening["event"], listening["level"], listening["http_port"]) == ("listening", "info", None)
    assert {
        'facedown_moves_total{cause="player",game="cockroach"} 1.0',
        'facedown_refusals_total{reason="MALFORMED_MOVE"} 1.0',
        "facedown_move_seconds_count 1.0",
        "facedown_conflicts_total 0.0",
        "facedown_streams 1.0",
        "facedown_clock_lag_seconds_count 0.0",
        "facedown_audit_backlog 0.0",
        "facedown_audit_failures 0.0",
    } <= set(lines)


def test_the_hosting_page_has_every_setting_and_metric():
    page = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text()
    for name, field in Settings.model_fields.items():
        [row] = [
            line for line in page.splitlines() if line.startswith("|") and f"| `{name.upper()}` |" in line
        ]
        assert type(field.default) is not int or str(field.default) in row.replace(",", "")
    for metric in vars(metrics).values():
        if isinstance(metric, MetricWrapperBase):
            assert metric.describe()[0].name in page
