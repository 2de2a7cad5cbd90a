"""Games through the compose file's own proxy, workers, job worker and Redis."""

import asyncio
import http.client
import json
import re
import struct
from contextlib import AsyncExitStack, suppress

import pytest

from facedown.client import AsyncClient, TooLate
from facedown.v1 import audit_service_pb2 as audit
from facedown.v1 import table_pb2
from facedown.v1 import table_service_pb2 as pb
from tests.deploy.local_compose import compose_up
from tests.support.api import Api, eventually, next_update, refused
from tests.support.processes import PATIENCE, wait_until
from tests.support.sockets import ask, hear, play_socket


def send(address, path, body=None, headers=(), source="127.0.0.1"):
    connection = http.client.HTTPConnection(address, timeout=PATIENCE, source_address=(source, 0))
    connection.request("POST" if body else "GET", path, body, dict(headers))
    return connection.getresponse()


def connect_call(stack, method, source="127.0.0.1", **fields):
    headers = {"content-type": "application/json", "facedown-table": fields.get("table_id", "one")}
    return send(stack.http, f"/facedown.v1.TableService/{method}", json.dumps(fields), headers, source)


def streams(worker):
    metrics = send(f"{worker.address}:9100", "/metrics").read().decode()
    return float(re.search(r"^facedown_streams (\S+)", metrics, re.M)[1])


def wait_for_the_proxy(stack):
    def answers():
        assert stack.running("proxy"), stack.containers[-1].process.output
        with suppress(OSError):
            return connect_call(stack, "DescribeGames").status == 200

    wait_until(answers, "the proxy")


@pytest.fixture
def stack(processes, request):
    with compose_up(processes, bot_millis=0, **getattr(request, "param", {})) as stack:
        wait_for_the_proxy(stack)
        yield stack


async def watch(api, table_id):
    stream = api.stub.Watch(pb.WatchRequest(table_id=table_id), metadata=[("facedown-table", table_id)])
    await next_update(stream)
    return stream


async def play(seat, before_a_move=None):
    async for _ in seat.updates():
        if seat.prompt:
            if before_a_move:
                await before_a_move()
            with suppress(TooLate):
                await seat.act(seat.prompt.default_move)


async def test_a_game_outlives_its_worker_and_redis_and_is_audited_and_archived(stack):
    def drain():
        [worker] = wait_until(lambda: [each for each in stack.running("worker") if streams(each) == 3])
        assert stack.stop(worker) == 0
        assert not stack.is_healthy(worker)

    def replace_the_other():
        [worker] = stack.running("worker")
        stack.wait_until_healthy(stack.start("worker"))
        worker.process.kill()

    def restart_redis():
        [redis] = stack.running("redis")
        redis.process.kill()
        redis.process.wait()
        stack.wait_until_healthy(stack.restart(redis))

    mishaps = [drain, replace_the_other, restart_redis]

    async def next_mishap():
        if mishaps:
            await asyncio.to_thread(mishaps.pop(0))

    async with AsyncExitStack() as clients:
        first, *others = [await clients.enter_async_context(AsyncClient(stack.grpc)) for _ in range(3)]
        table_id = (await first.create_table("cockroach", 3, turn_seconds=0)).table.id
        seats = [await client.join(table_id) for client in (first, *others)]
        await asyncio.gather(play(seats[0], next_mishap), *map(play, seats[1:]))
        assert not mishaps
        assert {seat.table.state for seat in seats} == {table_pb2.TABLE_STATE_FINISHED}

        async def verdict():
            request = audit.GetVerdictRequest(table_id=table_id)
            status = (
                await first.call(request, audit.GetVerdictResponse, seats[0].ticket.token)
            ).verdict.status
            return status != audit.VERDICT_STATUS_PENDING and status

        assert await eventually(verdict) == audit.VERDICT_STATUS_PASSED
    wait_until(lambda: list(stack.volume("archive").rglob(f"{table_id}*")), "the archive")


async def test_tables_spread_over_the_workers_and_each_stays_with_one(stack):
    workers, homes, open_streams = stack.running("worker"), set(), []
    async with Api(stack.grpc) as api:
        for _ in range(24):
            table, before = await api.table(joining=0), list(map(streams, workers))
            open_streams += [await watch(api, table.id) for _ in range(4)]
            gained = [streams(worker) - had for worker, had in zip(workers, before, strict=True)]
            assert sorted(gained) == [0, 4]
            homes.add(gained.index(4))
    assert homes == {0, 1}


async def test_a_tables_sockets_pass_the_proxy_to_one_worker(stack):
    workers, homes = stack.running("worker"), set()
    async with AsyncExitStack() as sockets:
        for _ in range(24):
            table_id = json.load(connect_call(stack, "CreateTable", game="cockroach", seats=3))["table"]["id"]
            before = list(map(streams, workers))
            for _ in range(3):
                opening = play_socket(stack.http, table_id, origin=f"http://{stack.http}")
                socket = await sockets.enter_async_context(opening)
                await ask(socket, subscriptions=[{"table_id": table_id}])
                await hear(socket, "updates")
            assert connect_call(stack, "JoinTable", table_id=table_id).status == 200
            assert (await hear(socket, "updates"))[0].update.seq == 2
            gained = [streams(worker) - had for worker, had in zip(workers, before, strict=True)]
            assert sorted(gained) == [0, 3]
            homes.add(gained.index(3))
    assert homes == {0, 1}


async def test_streams_pass_beyond_the_proxys_usual_limits(stack):
    """By default nginx takes 128 streams on a connection, and 1 MB on a stream."""
    async with Api(stack.grpc) as api, asyncio.timeout(PATIENCE):
        table = await api.table(joining=0)
        watching = await asyncio.gather(*(watch(api, table.id) for _ in range(200)))
        await api.join(table)
        assert {(await next_update(stream)).seq for stream in watching} == {2}

        playing = api.stub.Play()
        for _ in range(30):
            await playing.write(pb.PlayRequest(moves=[{"subscription": 1, "text": "x" * 100_000}]))
            while not (response := await playing.read()).results:
                pass
            assert response.results[0].status.reason == "BAD_REQUEST"


async def test_the_browser_gets_its_page_and_each_update_at_once(stack):
    page = send(stack.http, "/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")

    table_id = json.load(connect_call(stack, "CreateTable", game="cockroach", seats=3))["table"]["id"]
    request = json.dumps({"table_id": table_id}).encode()
    framed, headers = (
        struct.pack("!BI", 0, len(request)) + request,
        {"content-type": "application/connect+json"},
    )
    stream = send(stack.http, "/facedown.v1.TableService/Watch", framed, headers)

    def next_seq():
        _, size = struct.unpack("!BI", stream.read(5))
        return json.loads(stream.read(size)).get("update", {}).get("seq") or next_seq()

    assert next_seq() == 1
    assert connect_call(stack, "JoinTable", table_id=table_id).status == 200
    assert next_seq() == 2


@pytest.mark.parametrize("stack", [{"creates_per_minute": 1}], indirect=True)
async def test_limits_count_the_client_and_not_the_proxy(stack):
    def create(source):
        return connect_call(stack, "CreateTable", source, game="cockroach", seats=3).status

    assert [create("127.0.0.2"), create("127.0.0.3"), create("127.0.0.2")] == [200, 200, 429]

    async with Api(stack.grpc) as api:

        def create_claiming(address):
            headers = [("facedown-table", "one"), ("x-forwarded-for", address)]
            return api.stub.CreateTable(pb.CreateTableRequest(game="cockroach", seats=3), metadata=headers)

        await create_claiming("127.0.0.4")
        with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
            await create_claiming("127.0.0.5")
