"""The jobs as a child of `facedown serve`."""

import os
import signal
import subprocess
import sys
from contextlib import AbstractContextManager

from facedown.host.children import restarting
from facedown.settings import Settings

SHARED = {
    "redis",
    "replicas",
    "broker",
    "archive",
    "retention_seconds",
    "archive_days",
    "webhooks",
    "log_format",
}


def running_jobs(settings: Settings) -> AbstractContextManager[None]:
    """The child is started again if it dies. At the end it is killed, which loses nothing."""
    given = settings.model_dump(include=SHARED)
    environment = os.environ | {f"FACEDOWN_{name.upper()}": str(value) for name, value in given.items()}

    def start() -> subprocess.Popen[bytes]:
        # In a session of its own, so that Ctrl-C is the parent's alone to act on.
        command = (sys.executable, "-P", "-m", "facedown.cli.jobs_child")
        return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True)

    return restarting("jobs", start(), start, signal.SIGKILL)
