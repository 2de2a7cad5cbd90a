"""Each seat's latest refused moves, kept beside the log for disputes."""

from collections.abc import Collection
from typing import TypeAlias

from pydantic import BaseModel, Field, TypeAdapter

from facedown.engine import Seat
from facedown.engine.game import seat_names
from facedown.engine.plugins import MOST_SEATS
from facedown.store.names import shard_of, stream_key
from facedown.store.servers import Servers

KEPT = 100  # a seat
SEATS = seat_names(MOST_SEATS)


class RefusedMove(BaseModel):
    at: int
    seq: int  # the head of the log at the time
    prompt_id: str
    move: str
    reason: str
    message: str
    player: str = Field(default="", exclude_if=lambda player: not player)  # the id of the seat's player


Refused: TypeAlias = dict[Seat, list[RefusedMove]]
REFUSED = TypeAdapter(Refused)


def refusals_key(table_id: str, seat: Seat) -> str:
    return f"{stream_key(table_id, 'refusals')}:{seat}"


async def keep_refused(servers: Servers, table_id: str, seat: Seat, refused: RefusedMove) -> None:
    key = refusals_key(table_id, seat)
    commands = ("RPUSH", key, refused.model_dump_json()), ("LTRIM", key, -KEPT, -1)
    await servers.run(shard_of(table_id), *commands, confirm=False)


async def all_refused(servers: Servers, table_id: str) -> Refused:
    """Of every seat that has any in Redis."""
    commands = (("LRANGE", refusals_key(table_id, seat), 0, -1) for seat in SEATS)
    lists = zip(SEATS, await servers.run(shard_of(table_id), *commands), strict=True)
    return {seat: list(map(RefusedMove.model_validate_json, stored)) for seat, stored in lists if stored}


async def put_refused(servers: Servers, table_id: str, refused: Refused) -> None:
    for seat, moves in refused.items():
        key = refusals_key(table_id, seat)
        await servers.run(
            shard_of(table_id), ("DEL", key), *(("RPUSH", key, each.model_dump_json()) for each in moves)
        )


async def erase_refused(servers: Servers, table_id: str, player_id: str) -> None:
    """Those in Redis."""
    shard, keys = shard_of(table_id), [refusals_key(table_id, seat) for seat in SEATS]
    lists = await servers.run(shard, *(("LRANGE", key, 0, -1) for key in keys))
    removals = [
        ("LREM", key, 0, each)
        for key, stored in zip(keys, lists, strict=True)
        for each in stored
        if RefusedMove.model_validate_json(each).player == player_id
    ]
    if removals:
        await servers.run(shard, *removals)


def without_players(refused: Refused, player_ids: Collection[str]) -> Refused:
    return {
        seat: [each for each in moves if each.player not in player_ids] for seat, moves in refused.items()
    }


def refused_json(refused: Refused) -> bytes:
    """As the archive keeps them: nothing if there are none."""
    return REFUSED.dump_json(refused) if refused else b""
