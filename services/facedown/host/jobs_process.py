"""The jobs as a child of `facedown serve`."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from facedown.settings import Settings

SHARED = {"redis", "replicas", "broker", "archive", "retention_seconds", "log_format"}
RESTART_SECONDS = 2


@contextmanager
def running_jobs(settings: Settings) -> Iterator[None]:
    """The child is started again if it dies. At the end it is killed, which loses nothing."""
    given = settings.model_dump(include=SHARED)
    environment = os.environ | {f"FACEDOWN_{name.upper()}": str(value) for name, value in given.items()}
    stopping, starting = threading.Event(), threading.Lock()

    def start() -> subprocess.Popen[bytes]:
        # In a session of its own, so that Ctrl-C is the parent's alone to act on.
        command = (sys.executable, "-P", "-m", "facedown.cli.jobs_child")
        return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True)

    child = start()

    def supervise() -> None:
        nonlocal child
        while True:
            child.wait()
            assert child.stdin is not None
            child.stdin.close()
            if stopping.wait(RESTART_SECONDS):
                return
            with starting:
                if not stopping.is_set():
                    child = start()

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        with starting:
            stopping.set()
            child.kill()
        supervisor.join()
