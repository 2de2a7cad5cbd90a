"""Starts a trial's processes on their cores, reads what they have used, and ends them."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PATIENCE = 120  # seconds
CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = CORES[0], CORES[-1]

Command = Sequence[str | Path]


class BenchFailed(Exception):
    """With a sentence for whoever runs the benchmark."""


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Whatever is started inside stays on this core, with all its threads and children."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@contextmanager
def server_process(
    command: Command, log: Path, env: Mapping[str, str], ports: Sequence[int] = (), may_end: bool = False
) -> Iterator[psutil.Process]:
    """Runs inside the block, which begins once it listens on these ports."""
    # Only `env` sets Facedown up: a setting left in the shell could name a real deployment.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FACEDOWN_")}
    with log.open("w") as output, on_core(SERVER_CORE):
        process = subprocess.Popen(
            command,
            env={**inherited, **env},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    def check_alive() -> None:
        if process.poll() is not None:
            raise BenchFailed(f"The {log.stem} process ended early:\n{log.read_text()[-2000:]}")

    def listens() -> bool:
        check_alive()
        return all(map(_accepts, ports))

    try:
        wait_for(listens, f"the {log.stem} process to listen")
        yield psutil.Process(process.pid)
        if not may_end:
            check_alive()
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for(condition: Callable[[], bool], what: str, patience: float = PATIENCE) -> None:
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            raise BenchFailed(f"Waited {patience:.0f} s for {what}.")
        time.sleep(0.1)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _accepts(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def cpu_seconds(*processes: psutil.Process) -> float:
    """User and system time, with that of all descendants, living or reaped."""
    total = 0.0
    for process in processes:
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                times = member.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
    return total


def suspend(*processes: psutil.Process, wanted: bool = True) -> None:
    """With all their descendants."""
    for process in processes:
        for member in (process, *process.children(recursive=True)):
            member.send_signal(signal.SIGSTOP if wanted else signal.SIGCONT)


def resident_bytes(*processes: psutil.Process) -> int:
    return sum(process.memory_info().rss for process in processes)
