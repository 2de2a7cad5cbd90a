"""All the ways to fill in a choice."""

from collections import Counter
from collections.abc import Iterator, Sequence

from facedown.engine import Choice, Move, Pick, Range, Seat, Slot, Value
from facedown.engine.choices import Values


def fillings(choice: Choice, backwards: bool = False) -> Iterator[Move]:
    """Each once, from the least amounts and fewest picks, or from the most. There may be billions."""

    def rest(slots: Sequence[Slot], values: Values) -> Iterator[Move]:
        if not slots:
            yield Move(choice.verb, values)
            return
        for value in _values(slots[0], values, -1 if backwards else 1):
            yield from rest(slots[1:], {**values, slots[0].name: value})

    return rest(choice.slots, {})


def _values(slot: Slot, earlier: Values, way: int) -> Iterator[Value]:
    if isinstance(slot, Range):
        yield from range(slot.least, slot.most + 1)[::way]
    elif isinstance(slot, Pick):
        copies = list(Counter(slot.options).items())
        for count in range(slot.least, slot.bound(earlier) + 1)[::way]:
            yield from (tuple(Counter(picks).elements()) for picks in _shares(count, copies, way))
    else:
        yield from _shares(slot.total, list(slot.caps.items()), way)


def _shares(total: int, caps: Sequence[tuple[Seat, int]], way: int) -> Iterator[dict[str, int]]:
    if not total:
        yield {}
    elif caps:
        (name, cap), others = caps[0], caps[1:]
        room = sum(each for _, each in others)
        for share in range(max(0, total - room), min(cap, total) + 1)[::way]:
            yield from ({name: share, **shares} for shares in _shares(total - share, others, way))
