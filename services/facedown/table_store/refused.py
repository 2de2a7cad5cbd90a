"""Each seat's latest refused moves, kept beside the log for disputes."""

from typing import TypeAlias

from pydantic import BaseModel, TypeAdapter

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


def refused_json(refused: Refused) -> bytes:
    """As the archive keeps them: nothing if there are none."""
    return REFUSED.dump_json(refused) if refused else b""
