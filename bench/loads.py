"""Drives a load client, the Go one or the peer's: load/main.go describes their protocol."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, cast

import psutil

from bench.processes import LOAD_CORE, BenchFailed, Command, on_core


@dataclass(frozen=True)
class Workload:
    tables: int = 100
    game: str = "cockroach"
    signed: bool = False  # the seats have players, who sign their moves
    spectators: int = 0  # at each table
    active: int = 0  # the most tables with a move in flight, taken in turn; 0 for all
    scatter: bool = False  # each table's seats are spread over the workers
    turn_seconds: int = 60
    losing_count: int = 4
    probes: bool = False  # grpc-go sizes its flow-control windows with pings
    lifetime: int = 300  # seconds, after which the client gives up


@dataclass(frozen=True)
class Tally:
    actions: int
    games: int
    tables: int
    updates: int
    update_bytes: int
    wire_bytes: int
    p50_ms: float
    p99_ms: float


class Load:
    def __init__(self, client: subprocess.Popen[str]) -> None:
        self.process = psutil.Process(client.pid)
        self.actions = self.games = 0  # up to the latest tally
        self._client = client
        self._input, self._output = cast(IO[str], client.stdin), cast(IO[str], client.stdout)
        self._read()

    def tally(self) -> Tally:
        """What happened since the last tally. The play then starts, or goes on."""
        return self._ask("")

    def rest(self) -> Tally:
        """Stops the play, and gives the tally once nothing is under way."""
        return self._ask("rest")

    def stop(self) -> None:
        self._client.kill()

    def _ask(self, line: str) -> Tally:
        with suppress(BrokenPipeError):
            print(line, file=self._input, flush=True)
        tally = Tally(**json.loads(self._read()))
        self.actions += tally.actions
        self.games += tally.games
        return tally

    def _read(self) -> str:
        if line := self._output.readline():
            return line
        raise BenchFailed(f"The load client failed: {self._client.communicate()[1].strip()[-2000:]}")


@contextmanager
def running_load(command: Command) -> Iterator[Load]:
    """The block begins once every table is seated."""
    pipe = subprocess.PIPE
    with on_core(LOAD_CORE):
        client = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
    try:
        yield Load(client)
    finally:
        client.kill()
        client.communicate()
