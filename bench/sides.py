"""The servers that are measured, each started afresh for one trial."""

import asyncio
import secrets
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis

from bench import build
from bench.loads import Workload
from bench.processes import SERVER_CORE, Command, free_port, on_core, server_process
from facedown.client import AsyncClient, TooLate
from facedown.store.names import SHARDS, index_key
from facedown.store.private_server import private_server

FACEDOWN = ("-m", "facedown.cli")
ADMIN_TOKEN = secrets.token_hex(16)  # the load never sends it

# All the load comes from one address. Nothing else differs from the defaults.
LIMITS = (
    "guests_per_minute",
    "creates_per_minute",
    "joins_per_minute",
    "streams_per_client",
    "subscriptions_per_client",
)


@dataclass(kw_only=True)
class Side:
    parts: dict[str, list[psutil.Process]]  # by name, the processes whose CPU counts as this side's cost
    client: Callable[[Workload], Command]


@dataclass(kw_only=True)
class Deployment(Side):
    redis: Redis
    redis_url: str
    ports: list[int]
    http_ports: list[int]
    metrics_ports: list[int]

    def audit_backlog(self) -> int:
        with self.redis.pipeline(transaction=False) as pipeline:
            for shard in SHARDS:
                pipeline.zcard(index_key(shard, "audits"))
            return sum(pipeline.execute())

    def close_tables(self) -> None:
        async def close() -> None:
            async with AsyncClient(f"127.0.0.1:{self.ports[0]}") as client:
                for table in (await client.list_tables(all_live=True, token=ADMIN_TOKEN)).tables:
                    with suppress(TooLate):  # a move in flight has just ended the game
                        await client.close_table(table.id, ADMIN_TOKEN)

        asyncio.run(close())

    def redis_info(self, name: str) -> Any:
        return self.redis.info()[name]

    def metric(self, name: str) -> float:
        """The sum over all workers and labels."""
        total = 0.0
        for port in self.metrics_ports:
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}", timeout=30) as page:
                families = text_string_to_metric_families(page.read().decode())
            total += sum(each.value for family in families for each in family.samples if each.name == name)
        return total


@dataclass(frozen=True)
class Hosting:
    workers: int = 1
    jobs: bool = True
    settings: Mapping[str, str] = field(default_factory=dict)
    python: Command = (sys.executable,)  # the interpreter that runs a worker, perhaps under a profiler
    jobs_python: Command = (sys.executable,)


@contextmanager
def scratch() -> Iterator[Path]:
    """Beside the code rather than in /tmp, which may be memory, where an fsync is free."""
    build.BUILD.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=build.BUILD, prefix="trial-") as folder:
        yield Path(folder)


@contextmanager
def boardgame(store: str) -> Iterator[Side]:
    node, code, port = build.tool("node"), build.boardgame(), free_port()

    def client(workload: Workload) -> Command:
        return [
            node,
            code / "load.js",
            *map(str, (port, workload.tables, workload.spectators, workload.lifetime)),
        ]

    with scratch() as folder:
        command: Command = [node, code / "server.js", store, str(port), folder / "db"]
        with server_process(command, folder / "server.log", {"NODE_ENV": "production"}, [port]) as server:
            yield Side(parts={"server": [server]}, client=client)


@contextmanager
def empty(mode: str, *flags: str) -> Iterator[Side]:
    port = free_port()
    command: Command = [sys.executable, build.BENCH / "empty_server.py", str(port), *flags]
    with scratch() as folder, server_process(command, folder / "server.log", {}, [port]) as server:
        yield Side(parts={"server": [server]}, client=partial(go_client, mode, [port]))


@contextmanager
def facedown(mode: str, hosting: Hosting | None = None) -> Iterator[Deployment]:
    hosting = hosting or Hosting()
    with ExitStack() as stack:
        folder = stack.enter_context(scratch())
        with on_core(SERVER_CORE):
            url = stack.enter_context(private_server(folder / "redis", partial(print, file=sys.stderr)))
        redis = stack.enter_context(Redis.from_url(url))
        side = Deployment(
            parts={"server": []},
            client=lambda workload: go_client(mode, side.ports, workload, side.http_ports),
            redis=redis,
            redis_url=url,
            ports=[],
            http_ports=[],
            metrics_ports=[],
        )
        side.parts["redis"] = [psutil.Process(side.redis_info("process_id"))]
        settings = {
            "redis": url,
            "admin_token": ADMIN_TOKEN,
            **dict.fromkeys(LIMITS, "10000000"),
            **hosting.settings,
        }
        env = {f"FACEDOWN_{name.upper()}": value for name, value in settings.items()}
        if hosting.jobs:
            jobs = server_process([*hosting.jobs_python, *FACEDOWN, "jobs"], folder / "jobs.log", env)
            side.parts["jobs"] = [stack.enter_context(jobs)]
        for number in range(hosting.workers):
            ports = free_port(), free_port()
            flags = ["--port", str(ports[0]), "--metrics-port", str(ports[1])]
            if mode == "websocket":
                side.http_ports.append(free_port())
                flags += "--http-port", str(side.http_ports[-1])
            command = [*hosting.python, *FACEDOWN, "worker", *flags]
            worker = server_process(command, folder / f"worker-{number}.log", env, [*ports, *side.http_ports])
            side.parts["server"].append(stack.enter_context(worker))
            side.ports.append(ports[0])
            side.metrics_ports.append(ports[1])
        yield side


def go_client(mode: str, ports: list[int], workload: Workload, http_ports: Sequence[int] = ()) -> Command:
    flags = {
        **vars(workload),
        "mode": mode,
        "servers": ",".join(f"127.0.0.1:{port}" for port in ports),
        "sockets": ",".join(f"127.0.0.1:{port}" for port in http_ports),
        "lifetime": f"{workload.lifetime}s",
    }
    return [build.load_client(), *(f"-{name.replace('_', '-')}={value}" for name, value in flags.items())]
