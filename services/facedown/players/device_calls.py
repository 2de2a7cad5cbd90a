"""The RPCs by which a device changes its player: codes, the name, signing out and deletion."""

import asyncio
import secrets
from collections.abc import Callable

from facedown.players import events
from facedown.players.directory import Directory, claimed_id, known, require_room, signed_in
from facedown.players.fold import Device, Player, State, Tombstone
from facedown.players.messages import profile
from facedown.players.names import checked_name
from facedown.players.upkeep import Upkeep
from facedown.table.refusals import Refusal
from facedown.v1 import player_service_pb2 as pb
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

ROTATION_WAIT = 2  # seconds for which SignOut waits for the tables' new tokens


class DeviceCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, upkeep: Upkeep) -> None:
        self._worker, self._directory, self._upkeep = worker, directory, upkeep
        self._codes = directory.codes

    async def create_link_code(
        self, request: pb.CreateLinkCodeRequest, caller: Caller
    ) -> pb.CreateLinkCodeResponse:
        request_id = request.request_id or secrets.token_hex(16)
        code = self._codes.link_code(caller.player_token, request_id)
        link_hash = self._codes.link_hash(code)
        player_id, player = await self._change(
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

        _, player = await self._change(caller, request_id, "recovery code", replace)
        if player.recovery_hash != recovery_hash:
            raise _ended()
        return pb.ReplaceRecoveryCodeResponse(recovery_code=code)

    async def rename_player(self, request: pb.RenamePlayerRequest, caller: Caller) -> pb.RenamePlayerResponse:
        renamed = events.Renamed(name=checked_name(request.name))
        changed = await self._change(caller, request.request_id, f"name {renamed.name}", lambda *_: renamed)
        return pb.RenamePlayerResponse(player=profile(*changed))

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        def sign_out(_: Player, device: Device) -> events.SignedOut:
            if request.others:
                self._count(caller)
            return events.SignedOut(device=device.number, others=request.others)

        await self._write(caller, request.request_id, f"sign out {request.others}", sign_out)
        if request.others:
            rotating = self._worker.rooms.tasks.spawn(self._upkeep.rotate(claimed_id(caller)))
            await asyncio.wait([rotating], timeout=ROTATION_WAIT)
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

        def decide(state: State | None, _: int) -> events.Deleted | None:
            if isinstance(known(state), Tombstone):
                return None
            if not by_admin:
                signed_in(state, self._codes.token_hash(caller.player_token))
            return events.Deleted()

        await self._directory.cache.write(player_id, decide)
        return pb.DeletePlayerResponse()

    async def _change(
        self, caller: Caller, request_id: str, content: str, change: Callable[[Player, Device], events.Action]
    ) -> tuple[str, Player]:
        """A write within the limits, by a device that is signed in even if this is a retry."""

        def within_limits(player: Player, device: Device) -> events.Action:
            require_room(player)
            self._count(caller)
            return change(player, device)

        state = await self._write(caller, request_id, content, within_limits)
        return claimed_id(caller), signed_in(state, self._codes.token_hash(caller.player_token))[0]

    async def _write(
        self, caller: Caller, request_id: str, content: str, change: Callable[[Player, Device], events.Action]
    ) -> State | None:
        player_id, token_hash = claimed_id(caller), self._codes.token_hash(caller.player_token)
        asked = self._worker.credentials.request(token_hash, request_id, content.encode())
        return await self._directory.cache.write(
            player_id, lambda state, _: change(*signed_in(state, token_hash)), asked
        )

    def _count(self, caller: Caller) -> None:
        """By the player's token, whichever header it came in. So no device can use up another's rate."""
        token_hash = self._codes.token_hash(caller.player_token)
        self._worker.limits.count("player_writes", Caller(token_hash, caller.address, caller.is_admin))


def _ended() -> Refusal:
    return Refusal("WRONG_STATE", "The code that this request gave has ended. Use a new request id.")
