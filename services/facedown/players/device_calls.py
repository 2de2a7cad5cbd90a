"""The RPCs by which a device changes its player: codes, the name, signing out and deletion."""

import secrets

from facedown.players import events
from facedown.players.device_writes import DeviceWrites
from facedown.players.directory import Directory, claimed_id, known, require_free_of, signed_in
from facedown.players.fold import Device, Player, State, Tombstone
from facedown.players.messages import profile
from facedown.players.names import checked_name
from facedown.players.upkeep import Upkeep
from facedown.table.refusals import Refusal
from facedown.v1 import player_service_pb2 as pb
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller


class DeviceCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, upkeep: Upkeep) -> None:
        self._worker, self._directory, self._upkeep = worker, directory, upkeep
        self._codes, self._writes = directory.codes, DeviceWrites(worker, directory)

    async def create_link_code(
        self, request: pb.CreateLinkCodeRequest, caller: Caller
    ) -> pb.CreateLinkCodeResponse:
        request_id = request.request_id or secrets.token_hex(16)
        code = self._codes.link_code(caller.player_token, request_id)
        link_hash = self._codes.link_hash(code)
        player_id, player = await self._writes.change(
            caller,
            request_id,
            "link code",
            lambda _, device: events.LinkCodeMade(link_hash=link_hash, device=device.number),
        )
        if (made := player.link_code(link_hash, self._directory.streams.clock(player_id).now())) is None:
            raise _ended()
        await self._directory.streams.point(link_hash, player_id)
        return pb.CreateLinkCodeResponse(link_code=code, expire_time=timestamp(made.ends))

    async def replace_recovery_code(
        self, request: pb.ReplaceRecoveryCodeRequest, caller: Caller
    ) -> pb.ReplaceRecoveryCodeResponse:
        request_id = request.request_id or secrets.token_hex(16)
        code = self._codes.recovery_code(claimed_id(caller), caller.player_token, request_id)
        recovery_hash = self._codes.recovery_hash(code)

        def replace(player: Player, _: Device) -> events.RecoveryCodeReplaced:
            if player.account:
                raise Refusal("WRONG_STATE", "A player with an outside account has no recovery code.")
            return events.RecoveryCodeReplaced(recovery_hash=recovery_hash)

        _, player = await self._writes.change(caller, request_id, "recovery code", replace)
        if player.recovery_hash != recovery_hash:
            raise _ended()
        return pb.ReplaceRecoveryCodeResponse(recovery_code=code)

    async def rename_player(self, request: pb.RenamePlayerRequest, caller: Caller) -> pb.RenamePlayerResponse:
        renamed = events.Renamed(name=checked_name(request.name))

        def rename(player: Player, _: Device) -> events.Renamed:
            require_free_of("mute", player, self._directory.now(claimed_id(caller)))
            return renamed

        changed = await self._writes.change(caller, request.request_id, f"name {renamed.name}", rename)
        return pb.RenamePlayerResponse(player=profile(*changed))

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        def sign_out(_: Player, device: Device) -> events.SignedOut:
            if request.others:
                self._writes.count(caller)
            return events.SignedOut(device=device.number, others=request.others)

        await self._writes.write(caller, request.request_id, f"sign out {request.others}", sign_out)
        if request.others:
            await self._upkeep.rotate_now(claimed_id(caller), self._worker.rooms.tasks)
        return pb.SignOutResponse()

    async def delete_player(self, request: pb.DeletePlayerRequest, caller: Caller) -> pb.DeletePlayerResponse:
        self._worker.limits.count("player_reads", caller)
        by_admin = caller.is_admin and bool(request.player_id)
        player_id = request.player_id if by_admin else claimed_id(caller)
        # The token of a deleted player can no longer be checked, and anyone may know that it is deleted.
        if request.player_id in ("", player_id) and isinstance(
            await self._directory.cache.read(player_id), Tombstone
        ):
            return pb.DeletePlayerResponse()
        await self._directory.subject(request.player_id, caller)

        def decide(state: State | None, now: int) -> events.Deleted | None:
            if isinstance(known(state), Tombstone):
                return None
            if not by_admin:
                signed_in(state, self._codes.token_hash(caller.player_token), now)
            return events.Deleted()

        await self._directory.cache.write(player_id, decide)
        return pb.DeletePlayerResponse()


def _ended() -> Refusal:
    return Refusal("WRONG_STATE", "The code that this request gave has ended. Use a new request id.")
