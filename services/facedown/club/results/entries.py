"""What a stream of results holds, as it is stored. It names players by id alone, so erasure can leave it."""

import hashlib
import json
from typing import Annotated, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from facedown.engine import Seat
from facedown.table.entries import Entry
from facedown.table.refusals import BrokenLog, Refusal

VERSION = 1  # raise it with any change that older code would misread


class Finisher(BaseModel):
    seat: Seat
    place: int  # as the game gave it; at a table that everybody left, by the order of leaving
    score: float | None = None
    player: str = ""  # an id; empty for a bot, or for someone with no player
    bot: str = ""
    gone: int = 0  # for a seat that had left or was away at the end, the event at which it went


class Result(BaseModel):
    """A game that has passed its audit. A table has at most one."""

    v: Literal[1] = 1
    type: Literal["result"] = "result"
    at: int  # when it was added
    table: str
    game: str
    ended_at: int
    hash: str  # of the table's last event
    rated: bool
    listed: bool
    open_record: bool
    seats: list[Finisher]

    @property
    def players(self) -> list[str]:
        return [each.player for each in self.seats if each.player]

    def standing(self) -> list[int]:
        """Each seat's place as it counts: those who were gone share the last, unless all were."""
        if not any(each.gone for each in self.seats):
            return [each.place for each in self.seats]
        if all(each.gone for each in self.seats):
            order = [-each.gone for each in self.seats]
        else:
            order = [len(self.seats) + 1 if each.gone else each.place for each in self.seats]
        return [1 + sum(other < own for other in order) for own in order]


class Void(BaseModel):
    """A table's result does not count, or counts again. It may come before that result."""

    v: Literal[1] = 1
    type: Literal["void"] = "void"
    at: int
    table: str
    game: str
    voided: bool  # False reverses the void before it


Item: TypeAlias = Result | Void


class Numbered(NamedTuple):
    """An item at its place in the stream. `seq` is the cursor: it counts from 1, with no gaps."""

    seq: int
    hash: bytes
    item: Item


_ITEM: TypeAdapter[Item] = TypeAdapter(Annotated[Item, Field(discriminator="type")])


def encode(item: Item) -> tuple[bytes, bytes]:
    """Its bytes and their hash."""
    fields = item.model_dump(exclude={"seats"})
    if isinstance(item, Result):
        fields["seats"] = [each.model_dump(exclude_defaults=True) for each in item.seats]
    data = json.dumps(fields, separators=(",", ":")).encode()
    return data, hashlib.sha256(data).digest()


def decode(entry: Entry) -> Numbered:
    if hashlib.sha256(entry.data).digest() != entry.hash:
        raise BrokenLog(entry.seq, "Its hash does not follow from its bytes.")
    try:
        return Numbered(entry.seq, entry.hash, _ITEM.validate_json(entry.data))
    except ValidationError:
        if entry.data.startswith(b'{"v":%d,' % VERSION):
            raise BrokenLog(entry.seq, "It cannot be read.") from None
        raise Refusal("NEWER_LOG", "These results were written by a newer version of Facedown.") from None
