"""Takes a write that a crash cut short off the end of Redis's append-only file. Nobody was told of it.

Redis's own `aof-load-truncated` can leave such a write's first commands in the file. A later start then runs
them, in place of a move that was acknowledged meanwhile.
"""

import os
import re
import subprocess
from pathlib import Path

import structlog

WHOLE_WRITE_END = b"\r\nEXEC\r\n"

logger = structlog.get_logger()


def cut_torn_write(server_program: str | Path, folder: Path) -> None:
    """Call before a server starts on `folder`. Damage with whole writes after it is left to the operator."""
    files = folder.glob("appendonlydir/appendonly.aof.*.incr.aof")
    if not (last := max(files, key=lambda file: int(file.name.split(".")[2]), default=None)):
        return
    # Under this name, a Redis or Valkey server is the checker of such files.
    said = subprocess.run(["redis-check-aof", last], executable=server_program, capture_output=True).stdout
    if not (sound := re.search(rb"\bok_up_to=(\d+)", said)):
        return
    with last.open("r+b") as file:
        file.seek(int(sound[1]))
        if (rest := file.read()) and WHOLE_WRITE_END not in rest:
            file.truncate(int(sound[1]))
            os.fsync(file.fileno())
            logger.warning("cut off a write that a crash left unfinished", file=last.name, bytes=len(rest))
