"""What a worker's PlayerService is made of."""

from collections.abc import Iterable

from pydantic import JsonValue

from facedown.players.device_calls import DeviceCalls
from facedown.players.directory import Directory
from facedown.players.export import ExportCalls
from facedown.players.lookup_calls import LookupCalls
from facedown.players.provider import Provider
from facedown.players.sign_in_calls import SignInCalls
from facedown.players.upkeep import Upkeep
from facedown.worker.context import WorkerContext


class NoSeats:
    """No table seats a player yet."""

    async def rotate(self, table_id: str, player_id: str, generation: int) -> None: ...

    async def erase(self, table_id: str, player_id: str) -> None: ...

    async def seat(self, table_id: str, player_id: str) -> None: ...

    async def texts(self, table_id: str, player_id: str) -> None: ...

    async def erase_player(self, player_id: str, table_ids: Iterable[str]) -> None: ...

    async def export_player(self, player_id: str, table_ids: Iterable[str]) -> list[dict[str, JsonValue]]:
        return []


def player_parts(
    worker: WorkerContext, directory: Directory, provider: Provider | None
) -> tuple[tuple[object, ...], Upkeep]:
    """The service's handlers, and the work that goes on behind them."""
    tables = disputes = NoSeats()
    upkeep = Upkeep(directory, tables, disputes, worker.settings.cache_seconds)
    calls = (
        SignInCalls(worker, directory, provider),
        DeviceCalls(worker, directory, upkeep),
        LookupCalls(worker, directory, tables),
        ExportCalls(worker, directory, tables, disputes),
    )
    return calls, upkeep
