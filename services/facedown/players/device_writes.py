"""How a device writes to its player's stream."""

from collections.abc import Callable

from facedown.players import events
from facedown.players.directory import Directory, claimed_id, require_room, signed_in
from facedown.players.fold import Device, Player, State
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

Change = Callable[[Player, Device], events.Action | None]


class DeviceWrites:
    def __init__(self, worker: WorkerContext, directory: Directory) -> None:
        self._worker, self._directory, self._codes = worker, directory, directory.codes

    async def change(
        self, caller: Caller, request_id: str, content: str, change: Change
    ) -> tuple[str, Player]:
        """A write within the limits, by a device that is signed in even if this is a retry."""

        def within_limits(player: Player, device: Device) -> events.Action | None:
            require_room(player)
            self.count(caller)
            return change(player, device)

        state = await self.write(caller, request_id, content, within_limits)
        player_id, token_hash = claimed_id(caller), self._codes.token_hash(caller.player_token)
        return player_id, signed_in(state, token_hash, self._directory.now(player_id))[0]

    async def write(self, caller: Caller, request_id: str, content: str, change: Change) -> State | None:
        player_id, token_hash = claimed_id(caller), self._codes.token_hash(caller.player_token)
        asked = self._worker.credentials.request(token_hash, request_id, content.encode())
        return await self._directory.cache.write(
            player_id, lambda state, now: change(*signed_in(state, token_hash, now)), asked
        )

    def count(self, caller: Caller) -> None:
        """By the player's token, whichever header it came in. So no device can use up another's rate."""
        token_hash = self._codes.token_hash(caller.player_token)
        self._worker.limits.count("player_writes", Caller(token_hash, caller.address, caller.is_admin))
