"""One stored event of any stream, before it is read."""

from typing import NamedTuple


class Entry(NamedTuple):
    """An event as the log holds it: its exact bytes, their hash in the chain, and perhaps a signature."""

    seq: int
    data: bytes
    hash: bytes
    signature: bytes = b""
