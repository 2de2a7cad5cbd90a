"""`facedown` commands as real processes."""

import os
import random
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.support.api import ADMIN_TOKEN

FACEDOWN = (sys.executable, "-m", "facedown.cli")
PATIENCE = 90

_taken = set()


def free_port():
    """Below the ports that the system hands out, so it stays free until its server starts, or restarts."""
    while True:
        port = random.SystemRandom().randrange(12000, 32000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _taken:
                _taken.add(port)
                return port


def wait_until(condition, what="the condition"):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill_all(processes):
    """Some end by themselves when their parent does."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Process(subprocess.Popen):
    """With its output, of both kinds, in a file."""

    def __init__(self, command, log, **how):
        self.log = log
        self.descendants = []
        with log.open("wb") as file:
            super().__init__(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **how)

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self.output) or self.poll() is not None, pattern)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found

    def listening(self):
        """Waits for a worker, and sets its gRPC `address`."""
        self.address = self.wait_for(r"(127\.0\.0\.1:\d+)(?: \(gRPC|\", \"http_port)")[1]
        self.descendants = psutil.Process(self.pid).children(recursive=True)
        return self


class Processes:
    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def start(self, *arguments, program=FACEDOWN, **settings):
        """Settings go in as FACEDOWN_ variables."""
        log = self.folder / f"process-{len(self.started)}.log"
        command = [*program, *map(str, arguments)]
        self.started.append(Process(command, log, env=self.environment(settings), cwd=self.folder))
        return self.started[-1]

    def worker(self, redis_url, port=0, **settings):
        settings = {"bot_millis": 0, "admin_token": ADMIN_TOKEN} | settings
        return self.start("worker", "--redis", redis_url, "--port", port, **settings).listening()

    def run(self, *arguments, stdin="", program=FACEDOWN, patience=PATIENCE * 2, **settings):
        return subprocess.run(
            [*program, *map(str, arguments)],
            input=stdin,
            env=self.environment(settings),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=patience,
        )

    def environment(self, settings):
        own = {f"FACEDOWN_{name.upper()}": str(value) for name, value in settings.items()}
        return os.environ | {"XDG_STATE_HOME": str(self.folder), "XDG_DATA_HOME": str(self.folder)} | own

    def end_all(self):
        for process in self.started:
            if process.poll() is None:
                process.descendants += psutil.Process(process.pid).children(recursive=True)
            process.kill()
            process.wait()
            kill_all(process.descendants)
