"""What a worker's PlayerService is made of."""

from collections.abc import Sequence

from facedown.club.personal_data import ResultsOfPlayers
from facedown.disputes.personal_data import DisputesOfPlayers
from facedown.moderation.personal_data import ReportsOfPlayers
from facedown.players.device_calls import DeviceCalls
from facedown.players.directory import Directory
from facedown.players.export import ExportCalls
from facedown.players.holdings import Holder, Holdings
from facedown.players.lookup_calls import LookupCalls
from facedown.players.provider import Provider
from facedown.players.sign_in_calls import SignInCalls
from facedown.players.upkeep import Upkeep
from facedown.worker.context import WorkerContext


def player_parts(
    worker: WorkerContext, directory: Directory, provider: Provider | None, holders: Sequence[Holder]
) -> tuple[tuple[object, ...], Upkeep]:
    """The service's handlers, and the work that goes on behind them."""
    servers = directory.streams.servers
    holders = ReportsOfPlayers(servers), ResultsOfPlayers(servers), *holders
    holdings = Holdings(worker, DisputesOfPlayers(worker.rooms.log), holders)
    upkeep = Upkeep(directory, holdings, worker.settings.cache_seconds)
    calls = (
        SignInCalls(worker, directory, provider),
        DeviceCalls(worker, directory, upkeep),
        LookupCalls(worker, directory, holdings.tables),
        ExportCalls(worker, directory, holdings),
    )
    return calls, upkeep
