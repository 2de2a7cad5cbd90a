"""What other parts of the host hold of a player. Every method is safe to call again."""

from collections.abc import Iterable
from typing import Any, Protocol

from pydantic import JsonValue


class Tables(Protocol):
    async def rotate(self, table_id: str, player_id: str, generation: int) -> None: ...

    async def erase(self, table_id: str, player_id: str) -> None: ...

    async def seat(self, table_id: str, player_id: str) -> Any: ...

    async def texts(self, table_id: str, player_id: str) -> Any: ...


class Disputes(Protocol):
    async def erase_player(self, player_id: str, table_ids: Iterable[str]) -> None: ...

    async def export_player(self, player_id: str, table_ids: Iterable[str]) -> list[dict[str, JsonValue]]: ...
