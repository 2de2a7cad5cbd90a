"""`facedown jobs` as `facedown serve` runs it: behind the players' moves, and never outliving its parent."""

import os
import sys
import threading

NICENESS = 10


def _end_with_parent() -> None:
    """Only the parent holds the other end of standard input, so that closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.nice(NICENESS)
    from facedown.cli.jobs import command  # only now, since Celery takes a second to import

    command()
