"""The jobs as real processes, on Celery."""

import asyncio
import os
import signal
import sys
import urllib.request

import psutil
import pytest

from facedown.jobs.broker import PREFIX, broker_config
from facedown.settings import Settings
from facedown.store.backup_file import Backup
from facedown.store.names import index_key, shard_of, stream_key
from facedown.store.urls import BadUrl
from tests.support.api import ADMIN_TOKEN, Api
from tests.support.audit_calls import announced_worker, call, dispute, export, rewrite, short_game, stages
from tests.support.processes import is_running, wait_until

QUICK_CLAIMS = (
    "import facedown.store.queues as s; s.CLAIM_LASTS = 1000; from facedown.cli.main import main; main()"
)


def until(condition):
    return asyncio.to_thread(wait_until, condition)


async def test_killed_jobs_and_a_lost_queue_lose_and_duplicate_nothing(
    start_worker, store, processes, redis_url, tmp_path
):
    api = await announced_worker(start_worker, store, archive := tmp_path / "archive")
    bad, *tables = await asyncio.gather(*(short_game(api, bots=2) for _ in range(20)))
    records = {table.id: await export(api, table, ADMIN_TOKEN) for table in tables}
    rewrite(store, bad, 2, {"cause": "clock"})
    filed = await dispute(api, live := await api.table(), "p1")

    def start():
        program = (sys.executable, "-c", QUICK_CLAIMS)
        return processes.start("jobs", program=program, redis=redis_url, archive=archive, retention_seconds=0)

    (stuck := archive / tables[0].id[:2] / f"{tables[0].id}.jsonl.gz").parent.mkdir()
    os.mkfifo(stuck)  # reading it never ends, so the first process is killed in the middle of a task
    killed = start()
    await until(lambda: store.keys("*:archived"))
    killed.kill()
    killed.wait()
    stuck.unlink()
    store.delete(*store.keys(f"{PREFIX}*"))
    assert stages(store, tables[0]) == ["audits"]
    others = start(), start()
    await until(
        lambda: (
            all(stages(store, table) == ["dropped"] for table in tables) and stages(store, bad) == ["failed"]
        )
    )

    assert {table.id: await export(api, table, ADMIN_TOKEN) for table in tables} == records
    assert sorted(file.name for file in archive.rglob("*.gz")) == sorted(
        f"{each}.jsonl.gz" for each in records
    )
    assert (await call(api, "GetDispute", live.tokens["p1"], dispute_id=filed.id)).report.story
    assert store.hlen(stream_key(live.id, "reports")) == 1
    for process, number in zip(others, (signal.SIGTERM, signal.SIGINT), strict=True):
        await asyncio.to_thread(process.wait_for, "jobs running")
        process.send_signal(number)
        assert await asyncio.to_thread(process.wait) == 0, process.output
    assert "".join(process.output for process in (killed, *others)).count("AUDIT FAILED") <= 1


def test_a_failure_shows_in_every_worker_s_metrics(processes, redis_url, store):
    store.zadd(index_key(shard_of("a" * 24), "audits"), {"a" * 24: 1})
    jobs = processes.start("jobs", "--redis", redis_url)
    assert "a" * 24 in jobs.wait_for(r".*AUDIT FAILED.*")[0]
    port = processes.worker(redis_url, metrics_port=0).wait_for(r'"metrics_port": (\d+)')[1]
    wait_until(
        lambda: b"facedown_audit_failures 1.0" in urllib.request.urlopen(f"http://127.0.0.1:{port}").read()
    )


async def test_serve_runs_the_jobs_restarts_them_and_takes_them_along(processes, tmp_path):
    data = tmp_path / "a data folder"
    served = processes.start("serve", "--data", data, "--port", 0, "--http-port", 0, retention_seconds=0)
    await asyncio.to_thread(served.listening)

    def child():
        children = psutil.Process(served.pid).children()
        return next(
            (each for each in children if is_running(each) and "jobs_child" in " ".join(each.cmdline())), None
        )

    (first := await until(child)).kill()
    await until(lambda: not is_running(first))
    async with Api(served.address) as api:
        table = await short_game(api)
        [file] = await until(lambda: list(data.glob("archive/*/*.gz")))
    backup = await asyncio.to_thread(processes.run, "backup", "all.zip", "--data", data)
    second = child()
    served.kill()

    assert file.name.startswith(table.id) and backup.returncode == 0, backup.stderr
    assert (data / "admin-token").read_text().strip() == Backup(
        (tmp_path / "all.zip").open("rb")
    ).manifest.admin_token
    await until(lambda: not is_running(second))


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        ({"redis": "redis://:a%2Fb@db/2"}, "redis://:a%2Fb@db:6379/2"),
        ({"redis": "unix:///run/a%20b.sock"}, "redis+socket:///run/a%20b.sock?virtual_host=0"),
        ({"redis": "redis+sentinel://a,b:5/main"}, "sentinel://a:26379/0;sentinel://b:5/0"),
        ({"redis": "redis+cluster://a,b"}, "memory://localhost"),
        ({"redis": "redis+cluster://a,b", "broker": "redis://[::1]"}, "redis://[::1]:6379/0"),
        ({"redis": "redis://a", "broker": "amqp://rabbit"}, "amqp://rabbit"),
    ],
)
def test_the_broker_s_url(settings, url):
    assert broker_config(Settings(**settings))["broker_url"] == url


def test_a_cluster_is_no_broker():
    with pytest.raises(BadUrl, match="Cluster"):
        broker_config(Settings(redis="redis://a", broker="redis+cluster://b"))
