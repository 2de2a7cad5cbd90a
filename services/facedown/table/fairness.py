"""The commitment, the seed, the hash chain and what the host signs: all that a verifier must redo."""

import hashlib
from collections.abc import Iterable

from facedown.engine.generator import hmac_sha256

GENESIS = bytes(32)  # the hash before the first event


def commitment(secret: bytes) -> bytes:
    """Of the host's secret, and of a seat's entropy."""
    return hashlib.sha256(secret).digest()


def seed(secret: bytes, entropies: Iterable[bytes]) -> bytes:
    """The generator's seed. `entropies` has one item a seat, in order; empty if the seat sent none."""
    parts = b"".join(bytes([len(entropy)]) + entropy for entropy in entropies)
    return hmac_sha256(secret, b"seed\0" + parts)


def link(secret: bytes, before: bytes, event: bytes) -> bytes:
    """An event's hash. Keyed by the secret, or it would give away a card that has few possible values."""
    return hmac_sha256(secret, b"chain\0" + before + event)


def head_statement(table_id: str, seq: int, head: bytes) -> bytes:
    """The bytes that the host's Ed25519 key signs."""
    return b"facedown head\0" + table_id.encode() + b"\0" + seq.to_bytes(4) + head


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
