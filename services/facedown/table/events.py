"""The stored format: one JSON object an event. Times are milliseconds since 1970, and bytes are hex."""

import json
import re
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter, ValidationError, with_config

from facedown.table.entries import Entry as Entry
from facedown.table.refusals import BrokenLog, Refusal

VERSION = 1  # raise it with any change that an older worker would misread
LONGEST_NAME, LONGEST_LINE = 40, 500

is_table_id = re.compile(r"[a-z2-7]{24}").fullmatch

Cause: TypeAlias = Literal["player", "owner", "admin", "clock", "bot"]
CloseReason: TypeAlias = Literal["owner", "admin", "unfilled", "unrevealed", "deserted", "idle"]
Digest: TypeAlias = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Millis: TypeAlias = Annotated[int, Field(ge=0, lt=10**14)]
Span: TypeAlias = Annotated[int, Field(ge=0, le=10**11)]
BotName: TypeAlias = Annotated[str, Field(min_length=1, max_length=40)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, hide_input_in_errors=True)


class Clocks(Stored):
    """A table's clocks. A `turn` or `window` of 0 never runs out."""

    turn: Span
    window: Span
    bot: Span
    away: Span  # for a seat that has left or keeps timing out
    fill: Span
    reveal: Span
    idle: Span  # for a game in which no other clock runs
    grace: Span  # a deadline found later than this means an outage


class Created(Stored):
    type: Literal["created"] = "created"
    table: str
    game: str
    rules: Annotated[int, Field(ge=1)]
    seats: int
    options: dict[str, JsonValue]
    bots: Annotated[int, Field(ge=0)]
    bot: BotName
    clocks: Clocks
    listed: bool
    open_record: bool
    secret: Digest = Field(repr=False)
    commitment: Digest
    host_key: Digest
    owner_token_hash: Digest


class Joined(Stored):
    type: Literal["joined"] = "joined"
    name: str = Field(max_length=LONGEST_NAME)
    token_hash: Digest
    entropy_hash: Digest | None = None


class Revealed(Stored):
    type: Literal["revealed"] = "revealed"
    entropy: Annotated[str, Field(pattern=r"^([0-9a-f]{2}){16,64}$")]


class Moved(Stored):
    """A player's move, a bot's, or the default that a clock played."""

    type: Literal["moved"] = "moved"
    move: str = Field(repr=False)


class Chatted(Stored):
    type: Literal["chatted"] = "chatted"
    text: str = Field(max_length=LONGEST_LINE)


class Left(Stored):
    type: Literal["left"] = "left"


class Returned(Stored):
    type: Literal["returned"] = "returned"


class Filled(Stored):
    type: Literal["filled"] = "filled"
    bot: BotName


class Removed(Stored):
    type: Literal["removed"] = "removed"


class Reissued(Stored):
    type: Literal["reissued"] = "reissued"
    token_hash: Digest


class Extended(Stored):
    """After an outage, every running clock starts again."""

    type: Literal["extended"] = "extended"


class Inspected(Stored):
    """The admin looked at the hidden cards of a live table."""

    type: Literal["inspected"] = "inspected"


class Closed(Stored):
    type: Literal["closed"] = "closed"
    reason: CloseReason


Action: TypeAlias = (
    Created
    | Joined
    | Revealed
    | Moved
    | Chatted
    | Left
    | Returned
    | Filled
    | Removed
    | Reissued
    | Extended
    | Inspected
    | Closed
)


@with_config(Stored.model_config)
@dataclass(slots=True, kw_only=True)
class Event:
    """A dataclass, as a pydantic model is too slow to make for every move. `decode` validates it."""

    v: Literal[1] = 1
    seq: int
    at: Millis
    cause: Cause
    seat: str | None = None
    action: Annotated[Action, Field(discriminator="type")]
    request: str | None = None  # keyed digests of the request's id and content, with a dot between
    result: dict[str, JsonValue] | None = None


_EVENT = TypeAdapter(Event)


def encode(event: Event) -> bytes:
    return _EVENT.serializer.to_json(event, exclude_none=True)


def decode(entry: Entry) -> Event:
    """The only reader of stored events: it gives one of any older version as today's Event."""
    try:
        event: Event = _EVENT.validator.validate_json(entry.data)
    except ValidationError as error:
        if _version(entry.data) > VERSION:
            raise newer_log() from None
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the event"
        raise BrokenLog(entry.seq, f"It cannot be read: {where!r}: {fault['type']}.") from None
    return event


def newer_log() -> Refusal:
    return Refusal("NEWER_LOG", "This table was written by a newer version of Facedown.")


def _version(data: bytes) -> int:
    try:
        version = json.loads(data)["v"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return 0
    return version if isinstance(version, int) else 0
