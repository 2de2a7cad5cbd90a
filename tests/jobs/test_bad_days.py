"""The jobs, as a real process, when Redis is full or demoted and when the archive hangs."""

import asyncio
import os
import subprocess
import sys

import pytest

from facedown.store.names import stream_key
from facedown.table_store.archive_readers import READERS
from tests.support.api import ADMIN_TOKEN, refused
from tests.support.audit_calls import export, short_game, stages
from tests.support.deployments import KINDS
from tests.support.processes import wait_until
from tests.support.scribe import verdict_of

KILLED_WRITE = """
import os, pathlib, sys
from facedown.archive.storage import Storage
pathlib.Path.replace = lambda *_: os._exit(9)
Storage(sys.argv[1]).write("ab/abcd.jsonl.gz", b"a record")
"""


def until(condition):
    return asyncio.to_thread(wait_until, condition)


@pytest.fixture
def deployment(request, tmp_path):
    with KINDS[request.param].running(tmp_path) as running:
        yield running


@pytest.mark.parametrize("deployment", ["standalone", "sentinel"], indirect=True)
async def test_a_full_redis_is_freed_of_ended_tables_before_their_retention_is_over(
    deployment, start_worker, processes, tmp_path
):
    settings = {
        "redis": deployment.url(),
        "replicas": deployment.replicas,
        "archive": str(tmp_path / "archive"),
    }
    api, [server] = await start_worker(**settings), deployment.primaries()
    table = await short_game(api, bots=2)
    if deployment.replicas:  # an audit then needs a Redis with room
        processes.start("jobs", **settings)
        await until(lambda: stages(server.client, table) == ["archived"])

    with deployment.configured("maxmemory", 1):
        server("DEL", READERS)
        with refused("UNAVAILABLE", "STORE_UNAVAILABLE", "it is full"):
            await api.table()
        jobs = processes.started[0] if deployment.replicas else processes.start("jobs", **settings)
        await until(lambda: not server("EXISTS", stream_key(table.id, "log")))

    assert "Redis is full" in jobs.output and jobs.poll() is None
    assert verdict_of(await export(api, table, ADMIN_TOKEN)).status == "passed"


@pytest.mark.parametrize("deployment", ["standalone"], indirect=True)
async def test_the_jobs_outlast_a_demoted_redis(deployment, start_worker, processes):
    api, [server] = await start_worker(redis=deployment.url()), deployment.servers
    jobs = processes.start("jobs", redis=deployment.url())
    await asyncio.to_thread(jobs.wait_for, "jobs running")

    server("REPLICAOF", "127.0.0.1", deployment.add_server().port)
    await asyncio.to_thread(jobs.wait_for, "Connection to broker lost")
    server("REPLICAOF", "NO", "ONE")

    await until(lambda: api.worker.host.rooms.log.servers.probed == [None])
    table = await short_game(api, bots=2)
    await until(lambda: stages(server.client, table) == ["passed"] or jobs.poll() is not None)
    assert jobs.poll() is None, jobs.output


def test_the_jobs_remove_what_a_killed_write_left(processes, redis_url, tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_WRITE, archive := tmp_path / "archive"], timeout=60)
    [left] = archive.glob("ab/*")
    os.utime(left, (0, 0))

    processes.start("jobs", redis=redis_url, archive=archive).wait_for("partial files .* were removed")

    assert not left.exists()


async def test_sigterm_does_not_wait_for_an_archive_that_hangs(api, processes, redis_url, tmp_path):
    table = await short_game(api, bots=2)
    (stuck := tmp_path / table.id[:2] / f"{table.id}.jsonl.gz").parent.mkdir()
    os.mkfifo(stuck)
    jobs = processes.start("jobs", redis=redis_url, archive=tmp_path)

    with await asyncio.to_thread(stuck.open, "wb"):  # opens once the jobs are reading it
        jobs.terminate()
        assert await asyncio.to_thread(jobs.wait, 60) == 0

    assert "does not answer" not in jobs.output  # it ended before the read had timed out
