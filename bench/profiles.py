"""Profiles of a worker under load."""

import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import build
from bench.processes import LOAD_CORE, BenchFailed, Command, on_core
from bench.sides import Side

SAMPLED = {".svg": "flamegraph", ".txt": "raw", ".json": "speedscope"}
TRACED = ".prof"


def traced_python(file: Path) -> Command:
    """cProfile, for the whole life of the process."""
    return sys.executable, "-m", "cProfile", "-o", file


@contextmanager
def sampling(side: Side, file: Path) -> Iterator[None]:
    """py-spy, inside the block."""
    target = "--pid", str(side.parts["server"][0].pid), "--format", SAMPLED[file.suffix], "--output", file
    command: Command = [build.tool("py-spy"), "record", "--rate", "250", "--nonblocking", "--gil", *target]
    with on_core(LOAD_CORE):
        spy = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        yield
    finally:
        spy.send_signal(signal.SIGINT)
        said, _ = spy.communicate()
    if spy.returncode:
        raise BenchFailed(f"py-spy failed: {said.strip()}")
