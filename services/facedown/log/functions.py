"""Our Redis functions. Their names carry a digest of their source, so versions can run side by side."""

import hashlib
from importlib.resources import files

from redis.exceptions import ResponseError

_SOURCE = files("facedown.log").joinpath("functions.lua").read_text()
LIBRARY = f"facedown_{hashlib.sha256(_SOURCE.encode()).hexdigest()[:12]}"
LOAD = ("FUNCTION", "LOAD", "REPLACE", f"#!lua name={LIBRARY}\nlocal library = '{LIBRARY}'\n{_SOURCE}")


def is_missing(reply: object) -> bool:
    return isinstance(reply, ResponseError) and "Function not found" in str(reply)
