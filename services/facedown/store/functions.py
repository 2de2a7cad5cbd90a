"""Our Redis functions. Their names carry a digest of their source, so versions can run side by side."""

import hashlib
from importlib.resources import files

from redis.exceptions import ResponseError

_SOURCE = files("facedown.store").joinpath("functions.lua").read_text()
LIBRARY = f"facedown_{hashlib.sha256(_SOURCE.encode()).hexdigest()[:12]}"
LOAD = ("FUNCTION", "LOAD", "REPLACE", f"#!lua name={LIBRARY}\nlocal library = '{LIBRARY}'\n{_SOURCE}")

# Writes nothing, but is refused whenever a write would be.
PROBE = ("FCALL", f"{LIBRARY}_probe", 0)

# WAIT covers only its own connection's writes, so a reader has to write something first. Loading a library
# is the one replicated write that names no key, and so works on any Cluster node, even while slots move.
FENCE = (*LOAD[:3], "#!lua name=facedown_fence\nredis.register_function('facedown_fence', function() end)")


def is_missing(reply: object) -> bool:
    return isinstance(reply, ResponseError) and "Function not found" in str(reply)


def even_if_full(command: str, key: str, *arguments: str | int) -> tuple[str | int, ...]:
    """A small write that a full Redis takes too. It is for the work that frees memory."""
    script = "#!lua flags=allow-oom\nreturn redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))"
    return "EVAL", script, 1, key, command, *arguments
