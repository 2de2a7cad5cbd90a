"""Prints figures, and the hardware that they were measured on."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

from bench import build
from facedown.store.private_server import server_program

Rows = Mapping[str, Mapping[str, float | str]]

LOAD_AT_START = os.getloadavg()[0]


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def number(value: float | str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "NO"
    return f"{value:,.0f}" if abs(value) >= 100 or isinstance(value, int) else f"{value:.3g}"


def show(tables: Mapping[str, Rows], as_json: bool, extra: Mapping[str, object] | None = None) -> None:
    """Prints Markdown tables, or one JSON object. Only the JSON includes `extra`."""
    machine = hardware()
    if as_json:
        print(json.dumps({**tables, **(extra or {}), "hardware": machine}, indent=2))
        return
    console = Console(width=240, markup=False, highlight=False)
    for title, rows in tables.items():
        columns = _in_order(name for row in rows.values() for name in row)
        table = Table(title, box=box.MARKDOWN)
        for column in columns:
            table.add_column(column, justify="right")
        for name, row in rows.items():
            table.add_row(name, *(number(row.get(column, "")) for column in columns))
        console.print(table)
    print("; ".join(f"{name}: {value}" for name, value in machine.items()))


def _in_order(names: Iterable[str]) -> list[str]:
    """Each name once, as first met, but with the parts of a cost beside their total."""
    once = list(dict.fromkeys(names))
    costs = [place for place, name in enumerate(once) if name.endswith("_us")]
    return sorted(once, key=lambda name: costs[0] if name.endswith("_us") else once.index(name))


def hardware() -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    mounts = [
        each for each in psutil.disk_partitions(all=True) if build.BUILD.is_relative_to(each.mountpoint)
    ]
    programs = {"node": "--version", "go": "version", str(server_program(progress)): "--version"}
    return {
        "cpu": f"{os.cpu_count()} x {model[1] if model else platform.machine()}",
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "file system": max(mounts, key=lambda each: len(each.mountpoint)).fstype,
        "load average before": f"{LOAD_AT_START:.1f}",
        "linux": platform.release(),
        "python": platform.python_version(),
        **{name: version(name) for name in ("facedown", "grpcio", "uvloop", "pokerkit")},
        **{Path(name).name: _version(name, flag) for name, flag in programs.items() if shutil.which(name)},
    }


def _version(program: str, flag: str) -> str:
    said = subprocess.run([program, flag], capture_output=True, text=True).stdout
    return found[0] if (found := re.search(r"\d+(\.\d+)+", said)) else said.strip()
