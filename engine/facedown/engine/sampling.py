"""A random legal move, made from a prompt's choices alone."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from facedown.engine.choices import Choice, Move, Pick, Range, Seat, Split, Value, Values

Below: TypeAlias = Callable[[int], int]  # uniform in 0 to n - 1, such as Dice.below or Random.randrange


def random_move(choices: Sequence[Choice], below: Below) -> Move:
    return fill(choices[below(len(choices))], below)


def fill(choice: Choice, below: Below) -> Move:
    values: dict[str, Value] = {}
    for slot in choice.slots:
        if isinstance(slot, Pick):
            values[slot.name] = _picks(slot, values, below)
        elif isinstance(slot, Range):
            values[slot.name] = _between(slot.least, slot.most, below)
        else:
            values[slot.name] = _shares(slot, below)
    return Move(choice.verb, values)


def _between(least: int, most: int, below: Below) -> int:
    return least if least == most else least + below(most - least + 1)


def _picks(slot: Pick, earlier: Values, below: Below) -> tuple[str, ...]:
    count = _between(slot.least, slot.bound(earlier), below)
    if count == 1:
        return (slot.options[below(len(slot.options))],)
    left = list(slot.options)
    return tuple(left.pop(below(len(left))) for _ in range(count))


def _shares(slot: Split, below: Below) -> dict[Seat, int]:
    shares = {}
    owed, room = slot.total, sum(slot.caps.values())
    for seat, cap in slot.caps.items():
        room -= cap
        shares[seat] = _between(max(0, owed - room), min(cap, owed), below)
        owed -= shares[seat]
    return shares
