"""What the fives on the table would be paid. Training compiles this with Numba, as it does `features.py`."""

from collections.abc import Sequence
from typing import NamedTuple


class Pots(NamedTuple):
    """Every sequence is by seat."""

    dead_money: float
    stakes: Sequence[float]
    credits: Sequence[float]
    in_hand: Sequence[bool]


def payouts(pots: Pots, compromises: Sequence[int], strengths: Sequence[float], split: bool) -> list[float]:
    """By seat, from all pots. A seat that shows no `compromises` competes by its `strengths`, from 0 up.

    With `split`, each pot is shared equally. A stake is taken to lie evenly under its seat's credit.
    """
    seats = range(len(pots.stakes))
    paid, stakes = [0.0] * len(seats), [0.0] * len(seats)
    tops = sorted([pots.credits[seat] for seat in seats if pots.in_hand[seat]])
    floor = 0.0
    for layer, top in enumerate(tops):
        if layer and top == floor:
            continue
        pot, claimed, best, winners, eligible = 0.0 if layer else pots.dead_money, 0.0, -1.0, 0, 0
        for seat in seats:
            credit = pots.credits[seat]
            reach = credit if top == tops[-1] else min(credit, top)
            stakes[seat] = pots.stakes[seat] * max(0.0, reach - floor) / max(credit, 1e-9)
            pot += stakes[seat]
            if pots.in_hand[seat] and credit >= top:
                eligible += 1
                claimed += _refund(stakes[seat], compromises[seat])
                if not compromises[seat] and strengths[seat] >= best:
                    winners = 1 if strengths[seat] > best else winners + 1
                    best = strengths[seat]
        for seat in seats:
            if not pots.in_hand[seat] or pots.credits[seat] < top:
                continue
            if split:
                paid[seat] += pot / eligible
            elif compromises[seat]:
                paid[seat] += _refund(stakes[seat], compromises[seat]) * min(1.0, pot / max(claimed, 1e-9))
            elif strengths[seat] == best:
                paid[seat] += max(0.0, pot - claimed) / winners
        floor = top
    return paid


def _refund(stake: float, compromises: int) -> int:
    """Rounded down. The margin is for a whole stake that division has left a hair short."""
    return int(stake * compromises / 2 + 1e-6)
