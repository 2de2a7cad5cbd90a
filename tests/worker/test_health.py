"""Each fault of a host shows in its health, a metric, its log and a refusal, and ends when its cause does."""

import asyncio
import http.client
import json
import time
from threading import Event

import pytest
from fsspec.implementations.local import LocalFileSystem
from structlog.testing import capture_logs

from facedown.archive import storage
from facedown.store import functions, host_keys, indexes, topology
from facedown.store.host_keys import KEYS
from facedown.store.names import index_key, shard_of
from facedown.table_store import archive_readers
from facedown.worker import health, tasks
from tests.support.api import ADMIN_TOKEN, eventually, kinds, refused
from tests.support.audit_calls import export
from tests.support.deployments import Standalone
from tests.support.health import metric, reaches
from tests.support.redis_servers import USER
from tests.support.scribe import verdict_of

LOOKING_FAILED = "looking for the primaries failed, and will be tried again"


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(health, "CHECK_EVERY", 0.05)
    monkeypatch.setattr(host_keys, "CHECK_EVERY", 0.05)
    monkeypatch.setattr(archive_readers, "ANNOUNCE_EVERY", 0.05)
    monkeypatch.setattr(tasks, "RESTART_PAUSE", 0.05)
    monkeypatch.setattr(tasks, "MENDED_AFTER", 0.5)


@pytest.fixture
def logged():
    with capture_logs() as lines:
        yield lambda **fields: [line for line in lines if fields.items() <= line.items()]


@pytest.fixture
def own_redis(tmp_path):
    with Standalone.running(tmp_path) as deployment:
        yield deployment


async def test_readiness_follows_redis_and_liveness_does_not(own_redis, start_worker, logged):
    api, [server] = await start_worker(redis=own_redis.url(), http_port=0), own_redis.servers
    await reaches(api)

    server.kill()
    await reaches(api, "redis", ready=False)
    await asyncio.to_thread(own_redis.heal)
    await reaches(api)
    assert logged(event="a fault has begun", fault="redis") and logged(event="a fault has ended")

    server("ACL", "SETUSER", USER, "-function", "-fcall")
    await reaches(api, "redis", ready=False)
    with refused("UNAVAILABLE", "STORE_UNAVAILABLE", "does not allow a command"):
        await api.table()
    server("ACL", "SETUSER", USER, "+function", "+fcall")

    server("FUNCTION", "FLUSH")
    await eventually(lambda: asyncio.to_thread(server, "FUNCTION", "LIST"))  # though no call needs them
    await reaches(api)

    with own_redis.configured("maxmemory", 1):
        await reaches(api, "redis_full")
    await reaches(api)
    assert logged(event="a fault has begun", fault="redis_full")


async def test_a_clock_loop_that_raises_is_started_again(start_worker, monkeypatch, logged):
    api, restarts = await start_worker(http_port=0), metric("facedown_restarts_total", part="clocks")
    with monkeypatch.context() as patch:
        patch.setattr(indexes, "overdue", None)
        await reaches(api, "loop", ready=False)
        patch.setattr(health, "HOPELESS_AFTER", 0)
        await reaches(api, "loop", ready=False, live=False)

    await reaches(api)
    assert metric("facedown_restarts_total", part="clocks") > restarts and logged(part="clocks")


async def test_an_unforeseen_error_does_not_end_the_watch_on_redis(start_worker, monkeypatch, logged):
    api = await start_worker(http_port=0)
    with monkeypatch.context() as patch:
        patch.setattr(functions, "PROBE", None)
        patch.setattr(topology.Topology, "_find", None)
        await reaches(api, "redis", ready=False)
        await eventually(lambda: asyncio.to_thread(lambda: len(logged(event=LOOKING_FAILED)) > 1))
    await reaches(api)


async def test_work_that_holds_the_event_loop_shows_as_lag(api):
    def late_samples():
        name = "facedown_loop_lag_seconds"
        return metric(f"{name}_count") - metric(f"{name}_bucket", le="0.1")

    await api.table()
    before = late_samples()
    time.sleep(0.3)
    await eventually(lambda: asyncio.to_thread(lambda: late_samples() > before))


async def test_a_damaged_deadline_stops_no_clock(api, store, logged):
    table = await api.table(turn_seconds=1)
    deadlines = index_key(shard_of(table.id), "deadlines")
    store.zadd(deadlines, {b"\xff": 1.5, "x": float("-inf")})

    assert len(await indexes.overdue(api.worker.host.rooms.log.servers, "deadlines", 60_000, 10)) == 2
    async for response in api.call("Watch", table_id=table.id, after_seq=0):
        if "timed-out" in kinds([response.update]):
            break
    assert not logged(part="clocks")


async def test_an_archive_that_cannot_be_read_is_a_fault(start_worker, tmp_path, logged):
    (blocked := tmp_path / "a-file").touch()
    api = await start_worker(http_port=0, archive=str(blocked / "archive"))
    await reaches(api, "archive")
    blocked.unlink()
    await reaches(api)
    assert logged(event="a fault has begun", fault="archive")


async def test_so_is_one_that_does_not_answer(start_worker, tmp_path, logged, monkeypatch):
    monkeypatch.setattr(storage, "TIMEOUT", 0.5)
    api, answers, read = (
        await start_worker(http_port=0, archive=str(tmp_path)),
        Event(),
        LocalFileSystem.cat_file,
    )
    with monkeypatch.context() as patch:
        patch.setattr(LocalFileSystem, "cat_file", lambda *call: answers.wait(60) and read(*call))
        await reaches(api, "archive")
    answers.set()
    await reaches(api)
    assert "does not answer" in logged(event="a fault has begun", fault="archive")[-1]["why"]


async def test_a_running_worker_puts_lost_keys_back(api, store, logged):
    table, keys, before = await api.table(), store.hgetall(KEYS), metric("facedown_keys_put_back_total")

    store.delete(KEYS)

    await eventually(lambda: asyncio.to_thread(lambda: metric("facedown_keys_put_back_total") > before))
    assert store.hgetall(KEYS) == keys and logged(log_level="warning")
    await api.call("CloseTable", table.owner, table_id=table.id)
    assert verdict_of(await export(api, table, ADMIN_TOKEN)).status == "passed"


async def test_with_its_key_lost_for_good_only_the_admin_can_close_a_table(
    start_worker, store, logged, monkeypatch
):
    monkeypatch.setattr(host_keys, "CHECK_EVERY", 3600)
    table = await (await start_worker()).table()
    store.hdel(KEYS, store.hget(KEYS, "current"), "current")
    api = await start_worker(http_port=0)

    with refused("UNAVAILABLE", "STORE_UNAVAILABLE", "signing key is missing"):
        await api.call("CloseTable", table.owner, table_id=table.id)
    await eventually(lambda: asyncio.to_thread(logged, event="a fault has begun", fault="keys"))
    assert logged(log_level="error", table=table.id)
    await api.call("CloseTable", ADMIN_TOKEN, table_id=table.id)

    await reaches(api)
    assert "the host has not signed it" in verdict_of(await export(api, table, ADMIN_TOKEN)).summary


async def test_a_worker_whose_pepper_is_not_redis_s_says_so(start_worker, store):
    api = await start_worker(http_port=0)
    store.hset(KEYS, "pepper", "00" * 32)
    await reaches(api, "keys")


@pytest.mark.parametrize("header", ["authorization", "facedown-player"])
async def test_a_token_that_is_not_utf_8_is_a_wrong_token(start_worker, header):
    api = await start_worker(http_port=0)
    body = json.dumps({"tableId": (await api.table()).id})

    def call():
        connection = http.client.HTTPConnection("127.0.0.1", api.worker.http_port)
        headers = {"content-type": "application/json", header: b"Bearer \xff\xfe", "cookie": b"\xe9"}
        connection.request("POST", "/facedown.v1.TableService/GetTable", body, headers)
        with connection.getresponse() as response:
            return response.status, response.headers["trailer-facedown-reason"]

    assert await asyncio.to_thread(call) == (401, "WRONG_TOKEN")
