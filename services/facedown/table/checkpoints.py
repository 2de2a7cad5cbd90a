"""A folded table as bytes, so that a long log need not be folded from its start.

A checkpoint is plain data, so whoever can write one to Redis runs no code by it. It is a cache, not a stored
format: its seal holds only for the very code that made it.
"""

import hashlib
import hmac
import json
import sys
from functools import cache
from pathlib import Path

import facedown.engine
import facedown.table
from facedown.table.plain_data import from_plain, to_plain
from facedown.table.state import Table


def freeze(table: Table) -> bytes:
    """Raises NotPlain for a game whose state holds classes from elsewhere."""
    return json.dumps(to_plain(table), separators=(",", ":")).encode()


def thaw(frozen: bytes) -> Table:
    """Raises ValueError for bytes that `freeze` did not make."""
    try:
        table = from_plain(json.loads(frozen))
    except Exception as error:  # a class may fail in any way on a state that is not its own
        raise ValueError("The checkpoint is damaged.") from error
    if not isinstance(table, Table):
        raise ValueError("The checkpoint does not hold a table.")
    return table


def sealed(frozen: bytes, key: bytes) -> bytes:
    """For storing outside this process."""
    return _seal(frozen, key) + frozen


def unsealed(stored: bytes, key: bytes) -> bytes | None:
    """The frozen table, unless it is damaged or comes from other code or another host."""
    seal, frozen = stored[:32], stored[32:]
    return frozen if hmac.compare_digest(seal, _seal(frozen, key)) else None


def _seal(frozen: bytes, key: bytes) -> bytes:
    return hmac.digest(key, _code_digest() + frozen, "sha256")


@cache
def _code_digest() -> bytes:
    digest = hashlib.sha256(sys.version.encode())
    for package in (facedown.engine, facedown.table):
        for source in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.digest()
