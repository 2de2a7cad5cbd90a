"""A folded table as bytes, so that a long log need not be folded from its start.

A checkpoint is a cache, not a stored format: only the very code that made it can open it.
"""

import hashlib
import hmac
import pickle
import sys
from functools import cache
from pathlib import Path

import facedown.engine
import facedown.table
from facedown.table.state import Table


def freeze(table: Table) -> bytes:
    return pickle.dumps(table, pickle.HIGHEST_PROTOCOL)


def thaw(frozen: bytes) -> Table:
    table: Table = pickle.loads(frozen)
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
