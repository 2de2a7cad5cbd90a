"""Redis, three workers behind proxies, and players: everything that a fault can hit."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

from tests.faults import checker
from tests.faults.players import Players
from tests.support.api import ADMIN_TOKEN
from tests.support.deployments import KINDS
from tests.support.processes import Processes
from tests.support.proxy import Proxy
from tests.support.redis_servers import LOOPBACK, lasting_port, secure_url

WORKERS = 3


class Stage:
    @classmethod
    @asynccontextmanager
    async def set(cls, kind, folder, seed):
        stage = cls()
        async with AsyncExitStack() as stack:
            stage.folder, stage.recoveries = folder, []
            stage.redis = stack.enter_context(KINDS[kind].running(folder))
            stage.url = stage.redis.url()
            if kind == "standalone":  # the other kinds tell workers where to connect, past any proxy
                stage.redis_proxy = await stack.enter_async_context(Proxy.to(stage.redis.servers[0].port))
                stage.url = secure_url("rediss", [stage.redis_proxy.port], stage.redis.certificates)
            stage.processes = Processes(folder)
            stack.callback(stage.processes.end_all)
            stage.proxies = [
                await stack.enter_async_context(Proxy.to(lasting_port())) for _ in range(WORKERS)
            ]
            stage.workers = [None] * WORKERS
            await stage.start_workers(*range(WORKERS))
            stage.addresses = [f"{LOOPBACK}:{proxy.port}" for proxy in stage.proxies]
            stage.players = await stack.enter_async_context(
                Players(stage.addresses, folder / "receipts", seed)
            )
            await stage.players.play_on()
            yield stage

    async def start_workers(self, *numbers):
        settings = {"replicas": self.redis.replicas, "admin_token": ADMIN_TOKEN, "bot_millis": 20}
        for number in numbers:
            self.workers[number] = self.processes.start(
                "worker",
                port=self.proxies[number].target,
                redis=self.url,
                chats_per_minute=100_000,
                player_writes_per_minute=100_000,
                **settings,
            )
        for number in numbers:
            await asyncio.to_thread(self.workers[number].listening)

    def logs(self):
        return checker.read_logs(self.redis.primaries())

    def player_streams(self):
        return checker.read_logs(self.redis.primaries(), "player-log")

    def findings(self):
        """The checker's, and anything that a client or a worker reported as an error."""
        logs = self.logs()
        found = list(checker.check(self.players.diaries, logs))
        found += checker.check_players(self.players.lives, self.player_streams(), logs)
        found += [("client error", error) for error in self.players.errors]
        lines = (line for process in self.processes.started for line in process.output.splitlines())
        return found + [
            ("worker error", line) for line in lines if '"level": "error"' in line or "Traceback" in line
        ]

    async def audit(self):
        """What `facedown audit` finds in the exported records, held to the seats' receipts."""
        tables = list(self.players.diaries)
        receipts = [f"--receipt={path}" for path in (self.folder / "receipts").iterdir()]
        server = ("--server", self.addresses[0], "--token", ADMIN_TOKEN)
        done = await asyncio.to_thread(self.processes.run, "audit", "--json", *server, *receipts, *tables)
        verdicts = [json.loads(line) for line in done.stdout.splitlines()]
        found = [
            ("audit", f"{each['source']}: {each['summary']}")
            for each in verdicts
            if each["status"] != "passed"
        ]
        return found or ([("audit", done.stderr)] if done.returncode or len(verdicts) != len(tables) else [])
