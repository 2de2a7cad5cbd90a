"""All of a table's randomness: an unbiased function of one seed, keyed by purpose."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

T = TypeVar("T")

WORD = 1 << 32
_words = struct.Struct(">8I").unpack


def hmac_sha256(key: bytes, message: bytes) -> bytes:
    """Three times as quick as `hmac.digest` for a key that was used lately."""
    mac = _keyed(key).copy()
    mac.update(message)
    return mac.finalize()


@lru_cache(1024)
def _keyed(key: bytes) -> HMAC:
    return HMAC(key, SHA256())


class Dice:
    """The numbers for one purpose.

    Block i is HMAC-SHA-256(seed, purpose, a zero byte, i in 4 bytes), read as eight big-endian words.
    """

    def __init__(self, seed: bytes, purpose: str) -> None:
        self._seed = seed
        self._label = purpose.encode() + b"\0"
        self._block: tuple[int, ...] = ()
        self._used = 0

    def below(self, n: int) -> int:
        """Uniform in 0 to n - 1. Words that would favour the low numbers are thrown away."""
        if not 1 <= n <= WORD:
            raise ValueError(f"Dice have from 1 to {WORD} sides, not {n}.")
        fair = WORD - WORD % n
        while True:
            block, place = divmod(self._used, 8)
            if place == 0:
                self._block = _words(hmac_sha256(self._seed, self._label + block.to_bytes(4)))
            self._used += 1
            if self._block[place] < fair:
                return self._block[place] % n

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Fisher-Yates, from the last place down."""
        deck = list(items)
        for i in range(len(deck) - 1, 0, -1):
            j = self.below(i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        return deck


@dataclass(frozen=True, repr=False)
class Generator:
    seed: bytes

    def dice(self, purpose: str) -> Dice:
        """The same purpose always gives the same numbers, so name each use differently."""
        return Dice(self.seed, purpose)
