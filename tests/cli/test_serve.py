"""`facedown serve` and `facedown worker`, as real processes."""

import asyncio
import os
import re
import signal
import socket
import stat
from pathlib import Path

import psutil
import pytest
import redis

from facedown.cli import variables
from facedown.settings import Settings
from facedown.store import node, private_server
from tests.support.api import Api, eventually, kinds, outcome
from tests.support.commands import facedown
from tests.support.health import get
from tests.support.processes import FACEDOWN, free_port, is_running, kill_all, wait_until


def serve(processes, data="data", **settings):
    return processes.start("serve", "--data", data, "--port", 0, "--http-port", 0, **settings).listening()


def redis_of(process):
    [server] = [each for each in process.descendants if "-server" in each.name()]
    return server


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_says_what_to_type_and_stops_with_no_process_left(processes, stop):
    served = serve(processes)
    served.wait_for("Ctrl-C")
    assert f"play cockroach --server {served.address}" in served.output
    assert "http://127.0.0.1:" in served.output and redis_of(served)

    served.send_signal(stop)

    assert served.wait(60) == 0
    assert not any(map(is_running, served.descendants))
    assert "Traceback" not in served.output and "warning" not in served.output


def test_its_redis_is_private_durable_and_never_evicts(tmp_path):
    with private_server.private_server(tmp_path / ("long name " * 15)) as url, redis.from_url(url) as client:
        config = client.config_get("append*", "maxmemory-policy", "port", "unixsocket")
        assert stat.S_IMODE(os.stat(config["unixsocket"]).st_mode) == 0o600
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "port": "0"}
    assert wanted.items() <= config.items()


@pytest.mark.parametrize("killed", ["everything", "the parent alone"])
async def test_after_kill_9_it_starts_again_with_every_move_token_and_clock(processes, killed):
    served = serve(processes)
    async with Api(served.address) as api:
        table = await api.table(turn_seconds=600)
        ticking = await api.table(turn_seconds=3)
        for _ in range(5):
            head = await api.act(table, (await api.now(table)).waiting[0].seat)
        before = {seat: await api.now(table, seat) for seat in table.tokens}
    orphans = psutil.Process(served.pid).children(recursive=True)
    served.kill()
    served.wait()
    if killed == "everything":
        kill_all(orphans)

    again = serve(processes)

    async with Api(again.address) as api:
        assert {seat: await api.now(table, seat) for seat in table.tokens} == before
        assert before["p1"].hash == head.hash and before["p1"].waiting[0].HasField("deadline")
        async for response in api.call("Watch", table_id=ticking.id):
            if "timed-out" in kinds([response.update]):
                break
    again.terminate()
    assert await asyncio.to_thread(again.wait, 60) == 0
    wait_until(lambda: not any(map(is_running, orphans + again.descendants)), "every process to end")


def test_a_second_serve_on_the_same_data_is_refused_and_harms_nothing(processes):
    served = serve(processes)
    second = processes.run("serve", "--data", "data", "--port", 0)
    assert second.returncode == 1 and "Another 'facedown serve' is using data" in second.stderr
    assert is_running(redis_of(served))


@pytest.mark.parametrize("flag", ["--port", "--http-port", "--metrics-port"])
def test_a_port_in_use(processes, redis_url, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"--port": 0, "--http-port": 0} | {flag: taken.getsockname()[1]}
        failed = processes.run(
            "serve", "--redis", redis_url, *(word for pair in ports.items() for word in pair)
        )
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "in use" in failed.stderr and f"with {flag}." in failed.stderr


@pytest.mark.parametrize(
    ("arguments", "settings", "status", "words"),
    [
        (["worker"], {}, 2, "Name a Redis"),
        (["worker", "--redis", "postgres://user:hunter2@localhost"], {}, 2, "Redis URL"),
        (["worker", "--redis", "unix:///no/such.sock"], {}, 1, "Cannot use Redis"),
        (["worker", "--redis", "unix:///no/such.sock"], {"port": "many"}, 2, "setting port"),
        (["worker", "--redis", "unix:///no/such.sock"], {"admin_token": "hunter2"}, 2, "admin_token"),
        (["serve", "--data", "/dev/null/data"], {}, 1, "data folder"),
    ],
)
def test_bad_settings_get_a_sentence(processes, arguments, settings, status, words):
    failed = processes.run(*arguments, **settings)
    assert (failed.returncode, words in failed.stderr) == (status, True), failed.stderr
    assert "Traceback" not in failed.stderr and "hunter2" not in failed.stderr


async def test_two_worker_processes_share_a_table_and_log_no_secret(processes, redis_url):
    by_flags = processes.worker(redis_url)
    by_variables = processes.start("worker", redis=redis_url, port=0).listening()
    async with Api(by_flags.address) as first, Api(by_variables.address) as second:
        table = await first.table(seats=4, options={"cockroach": {"losing_count": 2}})
        sides = zip(table.tokens, (first, second, first, second), strict=True)
        streams = await asyncio.gather(*(api.play_out(table, seat) for seat, api in sides))

    assert len({updates[-1].hash for updates in streams}) == 1 and "game-over" in kinds(streams[0])
    for secret in (*table.tokens.values(), table.owner, streams[0][-1].table.secret.hex()):
        assert secret not in by_flags.output + by_variables.output


def stand_in(folder, name, version):
    (folder / name).write_text(f"#!/bin/sh\necho 'Server v={version} sha=0'\n")
    (folder / name).chmod(0o755)
    return folder / name


def test_a_server_on_the_path_is_used_unless_it_is_too_old(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    stand_in(tmp_path, "valkey-server", "6.2.7")
    recent = stand_in(tmp_path, "redis-server", "7.0.15")
    assert private_server.server_program() == recent


def test_a_fetch_is_announced_and_if_it_fails_says_how_to_install(tmp_path, monkeypatch):
    async def unreachable(cache):
        raise OSError("no route")

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(private_server, "_fetch", unreachable)
    said = []
    with pytest.raises(private_server.NoServer, match=r"(?s)no route.*apt install redis-server"):
        private_server.server_program(said.append)
    assert "Fetching valkey-server from conda-forge" in said[0]


async def test_under_nohup_it_outlasts_a_hang_up_and_the_death_of_its_children(processes):
    ports = ("--port", 0, "--http-port", 0, "--metrics-port", metrics := free_port())
    served = processes.start("serve", *ports, program=("nohup", *FACEDOWN), retention_secs=1).listening()
    assert "'FACEDOWN_RETENTION_SECS' is no setting" in served.output
    assert "nearest is FACEDOWN_RETENTION_SECONDS" in served.output
    async with Api(served.address) as api:
        before = await api.now(table := await api.table())

        served.send_signal(signal.SIGHUP)
        for child in psutil.Process(served.pid).children():
            child.kill()

        for part in ("redis", "jobs"):
            served.wait_for(f"started again.*part={part}")
        wait_until(lambda: len(re.findall(r'part="(redis|jobs)"} 1.0', get(metrics, "/metrics")[1])) == 2)

        async def is_back():
            return await outcome(api.now(table)) == before

        await eventually(is_back)
    children = psutil.Process(served.pid).children()
    served.terminate()
    assert served.wait(60) == 0 and not any(map(is_running, children))


def test_a_redis_that_is_silent_at_the_start_is_named(monkeypatch):
    monkeypatch.setattr(node.exchange, "__defaults__", (0.1,))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        done = facedown("keys", "--redis", f"redis://127.0.0.1:{silent.getsockname()[1]}")
    assert done.exit_code == 1 and "Cannot use Redis: it does not answer" in done.output


def test_every_variable_that_a_command_reads_is_known():
    sources = "".join(file.read_text() for file in Path(variables.__file__).parent.glob("*.py"))
    flags = re.findall(r'_windows\("[^"]*", "--([a-z-]+)"', sources)  # whose variables are named after them
    named = {
        *re.findall(r'"FACEDOWN_([A-Z_]+)"', sources),
        *(flag.upper().replace("-", "_") for flag in flags),
    }
    assert named - {name.upper() for name in Settings.model_fields} == variables.OF_CLIENTS


def test_a_worker_raises_its_soft_limit_on_files(processes, redis_url):
    limited = ("sh", "-c", 'ulimit -Sn 256 && ulimit -Hn 2000 && exec "$@"', "sh", *FACEDOWN)
    worker = processes.start("worker", program=limited, redis=redis_url, port=0).listening()
    assert psutil.Process(worker.pid).rlimit(psutil.RLIMIT_NOFILE) == (2000, 2000)
