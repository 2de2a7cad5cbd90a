"""The child processes of `facedown serve`, which are started again when they die."""

import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from facedown.worker import metrics

RESTART_SECONDS = 2
STOP_SECONDS = 120  # Redis may have a large data set to save

logger = structlog.get_logger()


@contextmanager
def restarting(
    part: str, child: subprocess.Popen[bytes], start: Callable[[], subprocess.Popen[bytes]], stop: int
) -> Iterator[None]:
    """Replaces the child whenever it ends. At the end of the block it is sent the signal `stop`."""
    stopping, starting = threading.Event(), threading.Lock()
    restarts = metrics.RESTARTS.labels(part)

    def supervise() -> None:
        nonlocal child
        while True:
            status = child.wait()
            if child.stdin:
                child.stdin.close()
            if stopping.is_set():
                return
            logger.error("a child process has ended, and is started again", part=part, status=status)
            restarts.inc()
            stopping.wait(RESTART_SECONDS)
            with starting:
                try:
                    child = child if stopping.is_set() else start()
                except OSError as error:
                    logger.error("a child process cannot be started", part=part, why=error.strerror)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        with starting:
            stopping.set()
            child.send_signal(stop)
        supervisor.join(STOP_SECONDS)
