"""The generator, against its description written out again with nothing but SHA-256."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count, permutations, product

import pytest

from facedown.engine import Generator
from tests.engine.chance import looks_uniform

SEED = bytes(range(32))


def hmac_sha256(key: bytes, message: bytes) -> bytes:
    inner, outer = (bytes(byte ^ pad for byte in key.ljust(64, b"\0")) for pad in (0x36, 0x5C))
    return sha256(outer + sha256(inner + message).digest()).digest()


def words(purpose: str) -> Iterator[int]:
    for block in count():
        digits = hmac_sha256(SEED, purpose.encode() + bytes([0, 0, 0, block // 256, block % 256])).hex()
        yield from (int(digits[start : start + 8], 16) for start in range(0, 64, 8))


def below(stream: Iterator[int], n: int) -> int:
    return next(word % n for word in stream if word < 2**32 // n * n)


@pytest.mark.parametrize("n", [1, 2, 13, 104, 2**31 + 1, 2**32])
def test_numbers_follow_the_description(n):
    dice, stream = Generator(SEED).dice("deal"), words("deal")
    assert [dice.below(n) for _ in range(100)] == [below(stream, n) for _ in range(100)]


def test_a_shuffle_follows_the_description():
    deck, stream = list(range(104)), words("deal")
    for last in reversed(range(1, 104)):
        other = below(stream, last + 1)
        deck[last], deck[other] = deck[other], deck[last]
    assert Generator(SEED).dice("deal").shuffled(range(104)) == deck


def test_every_order_of_a_shuffle_is_as_likely():
    orders = [tuple(Generator(seed.to_bytes(4)).dice("deal").shuffled("abcd")) for seed in range(6000)]
    assert looks_uniform(orders, permutations("abcd"))


def test_the_check_of_uniformity_catches_the_naive_shuffle():
    def naive(seed: int) -> tuple[str, ...]:
        dice, deck = Generator(seed.to_bytes(4)).dice("deal"), list("abcd")
        for place in range(4):
            other = dice.below(4)
            deck[place], deck[other] = deck[other], deck[place]
        return tuple(deck)

    assert not looks_uniform([naive(seed) for seed in range(6000)], permutations("abcd"))


def test_a_range_that_does_not_divide_a_word_favours_no_part():
    dice = Generator(SEED).dice("thirds")
    assert looks_uniform([dice.below(3 << 30) >> 30 for _ in range(3000)], range(3))


def test_purposes_are_independent():
    one, other = Generator(SEED).dice("default 1"), Generator(SEED).dice("default 2")
    assert looks_uniform([(one.below(4), other.below(4)) for _ in range(2000)], product(range(4), repeat=2))


@pytest.mark.parametrize("n", [0, -1, 2**32 + 1])
def test_a_range_that_no_word_can_serve_is_refused(n):
    with pytest.raises(ValueError, match=f"not {n}"):
        Generator(SEED).dice("deal").below(n)


def test_the_seed_is_never_printed():
    assert "secret" not in repr(Generator(b"secret")) + repr(Generator(b"secret").dice("deal"))
