"""Redis, three workers behind proxies, the jobs and players: everything that a fault can hit."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

from tests.faults import checker, detour, dispute_checker
from tests.faults.players import THINKING, TURN_SECONDS, Players
from tests.faults.sentinels import ProxiedSentinel
from tests.release.installs import TODAY
from tests.support.api import ADMIN_TOKEN
from tests.support.deployments import KINDS
from tests.support.processes import Processes, free_port, wait_until
from tests.support.proxy import Proxy
from tests.support.redis_servers import LOOPBACK

WORKERS = 3


class Stage:
    @classmethod
    @asynccontextmanager
    async def set(
        cls, kind, folder, seed, with_jobs=False, release=None, thinking=THINKING, turn_seconds=TURN_SECONDS
    ):
        """Given the install of a `release`, the workers begin on that."""
        stage = cls()
        async with AsyncExitStack() as stack:

            async def proxies(*targets):
                return [await stack.enter_async_context(Proxy.to(target)) for target in targets]

            stage.folder, stage.recoveries, stage.has_jobs = folder, [], with_jobs
            stage.archive = folder / "archive"
            if kind == "sentinel":
                running = ProxiedSentinel.running(folder, await proxies(0, 0, 0))
            else:
                running = KINDS[kind].running(folder)
            stage.redis = await asyncio.to_thread(stack.enter_context, running)
            ports = [server.port for server in stage.redis.servers + stage.redis.sentinels]
            # For each worker, its own proxy to each server.
            stage.links = [dict(zip(ports, await proxies(*ports), strict=True)) for _ in range(WORKERS)]
            stage.processes = Processes(folder)
            stack.callback(stage.processes.end_all)
            stage.proxies = await proxies(*(free_port() for _ in range(WORKERS)))
            for proxy in stage.proxies:
                proxy.socket_target = free_port()
            stage.workers = [None] * WORKERS
            stage.shared = {"replicas": stage.redis.replicas} | (
                {"archive": stage.archive} if with_jobs else {}
            )
            for number in range(WORKERS):  # all at once, they could be too slow to connect on a busy machine
                await stage.start_worker(number, release or TODAY)
            if with_jobs:
                jobs = stage.processes.start(
                    "jobs", redis=stage.redis.url(), retention_seconds=0, **stage.shared
                )
                await asyncio.to_thread(jobs.wait_for, "jobs running")
            stage.addresses = [f"{LOOPBACK}:{proxy.port}" for proxy in stage.proxies]
            stage.players = await stack.enter_async_context(
                Players(stage.addresses, folder / "receipts", seed, thinking, turn_seconds)
            )
            stage.players.add_chairs("anonymous", "stream", *([] if release else ["players", "socket"]))
            await stage.players.play_on()
            yield stage

    async def start_worker(self, number, install=TODAY, tries=3):
        rates = {f"{name}_per_minute": 100_000 for name in ("chats", "player_writes", "disputes", "replays")}
        ports = {port: proxy.port for port, proxy in self.links[number].items()}
        self.workers[number] = self.processes.start(
            "worker",
            program=(install.python, "-P", detour.__file__, json.dumps(ports)),
            port=self.proxies[number].target,
            http_port=self.proxies[number].socket_target,
            redis=self.redis.url(),
            admin_token=ADMIN_TOKEN,
            bot_millis=20,
            **self.shared | rates,
        )
        found = await asyncio.to_thread(self.workers[number].wait_for, "listening|(Cannot use Redis)")
        if found[1]:  # a busy machine may not connect in time, and a supervisor would start it again
            assert tries > 1, self.workers[number].output
            await self.start_worker(number, install, tries - 1)

    def logs(self):
        in_redis = checker.read_logs(self.redis.primaries())  # first, since logs move from there
        return checker.read_archive(self.archive) | in_redis

    def player_streams(self):
        return checker.read_logs(self.redis.primaries(), "player-log")

    def disputes(self):
        return dispute_checker.read_disputes(self.redis.primaries())

    def missing_reports(self):
        """Once the jobs have no more to write, if there are jobs."""
        if not self.has_jobs:
            return []
        queues = [
            (each, f"fd:*:{name}") for each in self.redis.primaries() for name in ("unreported", "drafts")
        ]
        wait_until(lambda: not any(primary("KEYS", keys) for primary, keys in queues), "the reports")
        return list(dispute_checker.check_reports(self.disputes()))

    def findings(self):
        """The checker's, and anything that a client or a worker reported as an error."""
        logs = self.logs()
        found = list(checker.check(self.players.diaries, logs))
        found += checker.check_players(self.players.lives, self.player_streams(), logs)
        found += dispute_checker.check_disputes(self.players.diaries, self.disputes())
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
        arguments = "audit", "--json", *server, *receipts, *tables
        done = await asyncio.to_thread(self.processes.run, *arguments, patience=120 + 2 * len(tables))
        verdicts = [json.loads(line) for line in done.stdout.splitlines()]
        found = [
            ("audit", f"{each['source']}: {each['summary']}")
            for each in verdicts
            if each["status"] != "passed"
        ]
        return found or ([("audit", done.stderr)] if done.returncode or len(verdicts) != len(tables) else [])
