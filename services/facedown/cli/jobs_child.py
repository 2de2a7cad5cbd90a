"""`facedown jobs` as `facedown serve` runs it: at a low priority, and ending when its parent does."""

import os
import sys
import threading

NICENESS = 10


def _end_with_parent() -> None:
    """Standard input is a pipe from the parent, so it closes even if the parent is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.nice(NICENESS)
    from facedown.cli.jobs import command  # only now, since Celery takes a second to import

    command()
