"""A Redis of our own: found or fetched, on a unix socket, durable, and never evicting."""

import asyncio
import hashlib
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import cast
from urllib.parse import quote

import platformdirs
import psutil
import redis
from filelock import FileLock

from facedown.store.node import OLDEST_REDIS
from facedown.store.torn_writes import cut_torn_write

Start = Callable[[], subprocess.Popen[bytes]]
Supervise = Callable[[subprocess.Popen[bytes], Start], AbstractContextManager[object]]

PROGRAMS = ("valkey-server", "redis-server")
LONGEST_SOCKET = 100  # bytes in a unix socket's path
TIMEOUT = 120  # seconds, for loading or saving a large data set

DURABLE = (
    *("--appendonly", "yes", "--appendfsync", "always", "--aof-load-truncated", "no"),
    *("--maxmemory-policy", "noeviction", "--save", ""),
)

HOW_TO_INSTALL = (
    "Install Valkey or Redis 7.0 or later ('apt install redis-server', 'brew install valkey' or "
    "'conda install -c conda-forge valkey-server'), or name a running one with --redis."
)


class NoServer(Exception):
    """No Redis could be found or started. The message tells the operator what to do."""


def server_program(say: Callable[[str], object] = print) -> Path:
    """A server from PATH, else conda-forge's, fetched once into the user's cache."""
    for name in PROGRAMS:
        if (found := shutil.which(name)) and _major_version(found) >= OLDEST_REDIS:
            return Path(found)
    cache = platformdirs.user_cache_path("facedown", ensure_exists=True)
    program, complete = cache / "valkey" / "bin" / "valkey-server", cache / "valkey" / "complete"
    with FileLock(cache / "valkey.lock"):
        if not complete.exists():
            say(f"No Valkey or Redis 7 is on PATH. Fetching valkey-server from conda-forge into {cache} ...")
            try:
                asyncio.run(_fetch(cache))
            except Exception as error:
                raise NoServer(f"Fetching valkey-server failed: {error}\n{HOW_TO_INSTALL}") from error
            complete.touch()
    return program


def _major_version(program: str) -> int:
    with suppress(OSError, subprocess.SubprocessError):
        said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=10).stdout
        if found := re.search(r"v=(\d+)", said):
            return int(found[1])
    return 0


async def _fetch(cache: Path) -> None:
    import rattler  # slow to import, and needed once

    gateway = rattler.Gateway(cache_dir=cache / "repodata")
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["valkey-server>=8"], gateway, virtual_packages=system)
    await rattler.install(records, cache / "valkey", cache_dir=cache / "packages", show_progress=False)


@contextmanager
def private_server(
    folder: Path, say: Callable[[str], object] = print, supervise: Supervise = lambda *_: nullcontext()
) -> Iterator[str]:
    """Runs a server on the data in `folder`, and gives its URL. The caller has the folder to itself.

    `supervise` is given the running server and a way to start another, which it must then stop itself.
    """
    folder = folder.resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    socket, url, log = _socket_path(folder), private_url(folder), folder / "server.log"
    program = server_program(say)
    _stop_orphan(url)
    place = (
        "--dir",
        folder,
        "--logfile",
        log,
        "--port",
        "0",
        "--unixsocket",
        socket,
        "--unixsocketperm",
        "600",
    )

    def start() -> subprocess.Popen[bytes]:
        cut_torn_write(program, folder)
        # In a session of its own, so that Ctrl-C reaches it only after the worker has drained.
        return subprocess.Popen([program, *place, *DURABLE], stdin=subprocess.DEVNULL, start_new_session=True)

    server = start()
    try:
        _wait(lambda: server.poll() is not None or _is_ready(url))
        if server.poll() is not None or not _is_ready(url):
            last_words = log.read_text(errors="replace").splitlines()[-5:] if log.exists() else []
            raise NoServer("\n".join([f"{program} did not start. Its log, {log}, ends:", *last_words]))
        with supervise(server, start):
            yield url
    finally:
        server.terminate()
        server.wait(TIMEOUT)


def private_url(folder: Path) -> str:
    """Of the server on the data in `folder`, whether or not it runs."""
    return f"unix://{quote(str(_socket_path(folder.resolve())))}"


def _socket_path(folder: Path) -> Path:
    """Always the same for one folder, so that a server left behind can be found."""
    socket = folder / "redis.sock"
    if len(os.fsencode(socket)) <= LONGEST_SOCKET:
        return socket
    short = Path(f"/tmp/facedown-{os.getuid()}")
    short.mkdir(mode=0o700, exist_ok=True)
    if short.is_symlink() or short.stat().st_uid != os.getuid():
        raise NoServer(f"{short} belongs to someone else. Choose a data folder with a shorter path.")
    return short / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.sock"


def _is_ready(url: str) -> bool:
    with suppress(redis.RedisError), redis.Redis.from_url(url) as client:
        return bool(client.ping())
    return False


def _stop_orphan(url: str) -> None:
    """A server whose parent was killed still runs on this data."""
    with suppress(redis.RedisError, psutil.NoSuchProcess), redis.Redis.from_url(url) as client:
        orphan = psutil.Process(cast(dict[str, int], client.info("server"))["process_id"])
        client.shutdown()
        _wait(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)


def _wait(until: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not until() and time.monotonic() < deadline:
        time.sleep(0.02)
