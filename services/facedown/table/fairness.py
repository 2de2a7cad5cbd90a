"""The commitment, the seed, the hash chain and what is signed: all that a verifier must redo."""

import hashlib
from collections.abc import Iterable

from facedown.engine.generator import hmac_sha256

SALT_BYTES = 16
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


def move_statement(table_id: str, seat: str, asked_hash: bytes, text: str) -> bytes:
    """The bytes that a seat's Ed25519 key signs."""
    return f"facedown move\0{table_id}\0{seat}\0".encode() + asked_hash + text.encode()


def text_hash(words: str, salt: bytes) -> str:
    """What an event holds in place of a player's name or chat line."""
    return hashlib.sha256(b"facedown text\0" + salt + words.encode()).hexdigest()


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
