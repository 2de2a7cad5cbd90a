"""Checking Ed25519 keys and signatures, a seat's or the host's."""

from functools import lru_cache

from nacl.bindings import crypto_core_ed25519_is_valid_point
from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

KEY_BYTES, SIGNATURE_BYTES = 32, 64


@lru_cache(256)
def is_valid(key: bytes) -> bool:
    """Canonical, and of prime order. Anyone could sign under a key of small order."""
    return len(key) == KEY_BYTES and crypto_core_ed25519_is_valid_point(key)


def verifies(key: bytes, statement: bytes, signature: bytes) -> bool:
    try:
        VerifyKey(key).verify(statement, signature)
    except CryptoError:
        return False
    return True
