"""The RPCs by which a player mutes and blocks others."""

from facedown.players import events
from facedown.players.device_writes import DeviceWrites
from facedown.players.directory import Directory, claimed_id, known, living
from facedown.players.fold import Device, Player
from facedown.players.messages import profile_of
from facedown.table.refusals import Refusal
from facedown.v1 import moderation_service_pb2 as pb
from facedown.v1.player_service_pb2 import Profile
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

MOST_IGNORED = 1000  # muted, and as many blocked


class IgnoreCalls:
    def __init__(self, worker: WorkerContext, directory: Directory) -> None:
        self._worker, self._directory, self._writes = worker, directory, DeviceWrites(worker, directory)

    async def set_muted(self, request: pb.SetMutedRequest, caller: Caller) -> pb.SetMutedResponse:
        ignored = events.Ignored(player=request.player_id, how="muted", on=request.muted)
        await self._set(ignored, request.request_id, caller)
        return pb.SetMutedResponse()

    async def set_blocked(self, request: pb.SetBlockedRequest, caller: Caller) -> pb.SetBlockedResponse:
        ignored = events.Ignored(player=request.player_id, how="blocked", on=request.blocked)
        await self._set(ignored, request.request_id, caller)
        return pb.SetBlockedResponse()

    async def list_ignored(self, request: pb.ListIgnoredRequest, caller: Caller) -> pb.ListIgnoredResponse:
        self._worker.limits.count("player_reads" if request.ids_only else "replays", caller)
        player = living((await self._directory.subject("", caller))[1])
        profiles = {
            each: Profile(id=each) if request.ids_only else await profile_of(self._directory, each)
            for each in player.muted | player.blocked
        }
        return pb.ListIgnoredResponse(
            muted=[profiles[each] for each in sorted(player.muted)],
            blocked=[profiles[each] for each in sorted(player.blocked)],
        )

    async def _set(self, ignored: events.Ignored, request_id: str, caller: Caller) -> None:
        if ignored.player == claimed_id(caller):
            raise Refusal("BAD_REQUEST", "That player is you.")
        other = await self._directory.cache.read(ignored.player)

        def change(player: Player, _: Device) -> events.Ignored | None:
            known(other)
            ids = player.muted if ignored.how == "muted" else player.blocked
            if (ignored.player in ids) == ignored.on:
                return None
            if ignored.on and len(ids) >= MOST_IGNORED:
                raise Refusal("LIMIT_REACHED", f"A player may have {ignored.how} {MOST_IGNORED:,} others.")
            return ignored

        await self._writes.change(caller, request_id, ignored.model_dump_json(), change)
