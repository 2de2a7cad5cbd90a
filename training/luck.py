"""The one source of chance that both Numba and the real engine can supply."""

from typing import Protocol


class Luck(Protocol):
    """A `numpy.random.Generator` in a model, and a `random.Random` on the real engine."""

    def random(self) -> float: ...


def below(luck: Luck, count: int) -> int:
    return int(luck.random() * count)
