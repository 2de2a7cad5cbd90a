"""Players as protobuf."""

from facedown.players.directory import TRUSTED_FOR, Directory
from facedown.players.fold import Player, State
from facedown.v1 import player_service_pb2 as pb
from facedown.wire.tables import timestamp


def profile(player_id: str, state: State | None) -> pb.Profile:
    if not isinstance(state, Player):
        return pb.Profile(id=player_id, deleted=True)
    return pb.Profile(id=player_id, name=state.name, create_time=timestamp(state.created_at))


async def profile_of(directory: Directory, player_id: str) -> pb.Profile:
    """As it was a second ago. One that a restore has left out counts as deleted."""
    return profile(player_id, await directory.cache.read(player_id, TRUSTED_FOR))


def details(state: State, token_hash: str) -> pb.PlayerDetails:
    if not isinstance(state, Player):
        return pb.PlayerDetails(erasing=not state.is_erased)
    devices = (
        pb.Device(
            number=device.number,
            create_time=timestamp(device.at),
            method=device.method,
            current=token_hash in device.token_hashes,
        )
        for device in state.devices
    )
    return pb.PlayerDetails(
        linked=bool(state.account), devices=devices, knows_recovery_code=state.knows_recovery_code
    )


def json_time(at: int) -> str:
    return timestamp(at).ToJsonString()
