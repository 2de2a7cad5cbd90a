"""Dividing chips without losing one. Odd chips and ties go to whoever is listed first."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def equally(chips: int, takers: Sequence[T]) -> dict[T, int]:
    each, odd = divmod(chips, len(takers))
    return {taker: each + (place < odd) for place, taker in enumerate(takers)}


def in_proportion(chips: int, weights: Mapping[T, int]) -> dict[T, int]:
    """By largest remainder. `chips` is at most the sum of the weights."""
    whole = sum(weights.values()) or 1
    shares = {taker: chips * weight // whole for taker, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda taker: -(chips * weights[taker] % whole))
    for taker in by_remainder[: chips - sum(shares.values())]:
        shares[taker] += 1
    return shares


def in_rotation(chips: int, caps: Mapping[T, int]) -> dict[T, int]:
    """One chip at a time, skipping whoever has reached its cap. `chips` is at most the sum of the caps."""
    shares = dict.fromkeys(caps, 0)
    while chips:
        below_cap = [taker for taker in caps if shares[taker] < caps[taker]]
        room = min(caps[taker] - shares[taker] for taker in below_cap)
        for taker, share in equally(min(chips, room * len(below_cap)), below_cap).items():
            shares[taker] += share
            chips -= share
    return shares
