"""Percentiles of any number of latencies, in bounded memory."""

from collections import Counter
from itertools import accumulate


class Latencies:
    """A histogram. Each latency is kept in milliseconds, to three significant digits."""

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[float(f"{seconds * 1000:.3g}")] += 1

    def percentile(self, percent: int) -> float | None:
        """The least latency that this share of all do not exceed, or None if there are none."""
        values, needed = sorted(self._counts), percent * len(self)
        so_far = accumulate(self._counts[value] for value in values)
        return next(
            (value for value, count in zip(values, so_far, strict=True) if 100 * count >= needed), None
        )
