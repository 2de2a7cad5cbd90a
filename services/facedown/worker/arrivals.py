"""Moves that have reached this worker but not yet their table. The table's clock waits for them."""

from collections.abc import Iterator
from contextlib import contextmanager

MOST_NOTED = 8  # moves of one token: a seat cannot buy time by sending more


class Arrivals:
    def __init__(self) -> None:
        self._times: dict[tuple[str, str], list[int]] = {}

    @contextmanager
    def noted(self, table_id: str, token_hash: str, now: int) -> Iterator[None]:
        times = self._times.setdefault((table_id, token_hash), [])
        if len(times) >= MOST_NOTED:
            yield
            return
        times.append(now)
        try:
            yield
        finally:
            times.remove(now)
            if not times:
                del self._times[table_id, token_hash]

    def came_by(self, table_id: str, token_hash: str, deadline: int) -> bool:
        return any(time <= deadline for time in self._times.get((table_id, token_hash), ()))
