"""Builds the Go load client, and installs the peer."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from google.protobuf.descriptor import FileDescriptor

from bench.processes import BenchFailed
from facedown.v1 import player_service_pb2, table_service_pb2

BENCH = Path(__file__).parent
BUILD = BENCH / ".build"
LOAD = BENCH / "load"
BOARDGAME = BENCH / "boardgame"


@cache
def load_client() -> Path:
    go = tool("go")
    _run(LOAD, go, "build", "-o", f"{BUILD}/", "tool")
    generate: list[str] = []
    for plugin in ("go", "go-grpc"):
        program = BUILD / f"protoc-gen-{plugin}"
        generate += [f"--plugin={program}", f"--{plugin}_out=module=facedown:{LOAD}"]
    protos = sorted(
        _with_imports(table_service_pb2.DESCRIPTOR) | _with_imports(player_service_pb2.DESCRIPTOR)
    )
    _run(BENCH.parent / "proto", sys.executable, "-m", "grpc_tools.protoc", "-I.", *generate, *protos)
    _run(LOAD, go, "build", "-o", str(BUILD / "load"), ".")
    return BUILD / "load"


@cache
def boardgame() -> Path:
    """The peer's folder. Its node-persist stays at 3.1.0, since later versions queue writes for a second."""
    installed = BOARDGAME / "node_modules" / ".installed"
    if not installed.exists() or installed.stat().st_mtime < (BOARDGAME / "package.json").stat().st_mtime:
        _run(BOARDGAME, tool("npm"), "install", "--no-package-lock", "--no-audit", "--no-fund")
        installed.touch()
    return BOARDGAME


def tool(name: str) -> str:
    found = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    if not found:
        raise BenchFailed(f"This measure needs {name}, which is not on PATH.")
    return found


def _with_imports(file: FileDescriptor) -> set[str]:
    ours = (each for each in file.dependencies if each.package == file.package)
    return {file.name}.union(*map(_with_imports, ours))


def _run(folder: Path, *command: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise BenchFailed(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
