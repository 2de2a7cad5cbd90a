"""The stored format: one JSON object an event. Times are milliseconds since 1970, and bytes are hex.

Format 2 only adds kinds of action and optional keys. An event that uses none of them is written in format 1.
"""

import json
import re
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter, ValidationError, with_config

from facedown.table.entries import Entry as Entry
from facedown.table.refusals import BrokenLog, Refusal

VERSION = 2  # raise it with any change that an older worker would misread
LONGEST_NAME, LONGEST_LINE, LONGEST_SIGNED_MOVE = 40, 500, 1000

is_table_id = is_player_id = re.compile(r"[a-z2-7]{24}").fullmatch

Cause: TypeAlias = Literal["player", "owner", "admin", "clock", "bot"]
CloseReason: TypeAlias = Literal["owner", "admin", "unfilled", "unrevealed", "deserted", "idle"]
Digest: TypeAlias = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Millis: TypeAlias = Annotated[int, Field(ge=0, lt=10**14)]
Span: TypeAlias = Annotated[int, Field(ge=0, le=10**11)]
BotName: TypeAlias = Annotated[str, Field(min_length=1, max_length=40)]
PlayerId: TypeAlias = Annotated[str, Field(pattern=r"^[a-z2-7]{24}$")]
Generation: TypeAlias = Annotated[int, Field(ge=0)]  # how often a player has signed its other devices out
Signature: TypeAlias = Annotated[str, Field(pattern=r"^[0-9a-f]{128}$")]
Flag: TypeAlias = Literal[True] | None  # left out unless it is set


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
    owner: PlayerId | None = None
    generation: Generation | None = None  # of the owner's token
    reserved_for: Annotated[list[PlayerId], Field(min_length=1)] | None = None
    reserved_millis: Span | None = None
    strict_deal: Flag = None
    stand_in: Flag = None
    rated: Flag = None
    reserved_only: Flag = None  # nobody but those of `reserved_for` may sit
    tournament: Annotated[str, Field(pattern=r"^[a-z2-7]{24}$")] | None = None


class Joined(Stored):
    type: Literal["joined"] = "joined"
    name: str = Field(max_length=LONGEST_NAME)  # empty for a player, which has `text_hash`
    token_hash: Digest
    entropy_hash: Digest | None = None
    player_id: PlayerId | None = None
    generation: Generation | None = None
    text_hash: Digest | None = None
    public_key: Digest | None = None
    allow_missing_reveal: Flag = None


class Revealed(Stored):
    type: Literal["revealed"] = "revealed"
    entropy: Annotated[str, Field(pattern=r"^([0-9a-f]{2}){16,64}$")]


class Moved(Stored):
    """A player's move, a bot's, or the default that a clock played."""

    type: Literal["moved"] = "moved"
    move: str = Field(repr=False)
    sent: str | None = Field(None, repr=False, max_length=LONGEST_SIGNED_MOVE)  # if spelled otherwise
    asked_hash: Digest | None = None
    signature: Signature | None = Field(None, repr=False)
    stand_in: Flag = None  # a bot played it for a person who is away or has left
    excused: Flag = None  # a lapsed window that does not count towards being away


class Chatted(Stored):
    type: Literal["chatted"] = "chatted"
    text: str = Field(max_length=LONGEST_LINE)  # empty for a player, which has `text_hash`
    text_hash: Digest | None = None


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


class Rekeyed(Stored):
    """The seat signs with another key from now on, or with none."""

    type: Literal["rekeyed"] = "rekeyed"
    public_key: Digest | None = None


class Rotated(Stored):
    """A player has signed its other devices out, which replaces the tokens of its seat and of its table."""

    type: Literal["rotated"] = "rotated"
    player_id: PlayerId
    generation: Generation
    token_hash: Digest
    owner_token_hash: Digest


class Erased(Stored):
    """A player has been deleted. Its tokens end, and its name and chat are forgotten."""

    type: Literal["erased"] = "erased"
    player_id: PlayerId


class Banned(Stored):
    """The host has banned a player. Its tokens end, it leaves its seat, and a bot plays there."""

    type: Literal["banned"] = "banned"
    player_id: PlayerId


class EntropyLeftOut(Stored):
    """The game starts without the entropy that is still owed."""

    type: Literal["entropy-left-out"] = "entropy-left-out"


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
    | Rekeyed
    | Rotated
    | Erased
    | Banned
    | EntropyLeftOut
)

# The keys that format 2 has added to each kind of action. A new kind has "type" among them.
FORMAT_2: dict[str, tuple[str, ...]] = {
    "created": (
        "owner",
        "generation",
        "reserved_for",
        "reserved_millis",
        "strict_deal",
        "stand_in",
        "rated",
        "reserved_only",
        "tournament",
    ),
    "joined": ("player_id", "generation", "text_hash", "public_key", "allow_missing_reveal"),
    "moved": ("signature", "sent", "asked_hash", "stand_in", "excused"),
    "chatted": ("text_hash",),
    **dict.fromkeys(("rekeyed", "rotated", "erased", "banned", "entropy-left-out"), ("type",)),
}


@with_config(Stored.model_config)
@dataclass(slots=True, kw_only=True)
class Event:
    """A dataclass, as a pydantic model is too slow to make for every move. `decode` validates it."""

    v: Literal[1, 2] = 1
    seq: int
    at: Millis
    cause: Cause
    seat: str | None = None
    action: Annotated[Action, Field(discriminator="type")]
    request: str | None = None  # keyed digests of the request's id and content, with a dot between
    result: dict[str, JsonValue] | None = None


_EVENT = TypeAdapter(Event)


def version_for(cause: Cause, action: Action) -> Literal[1, 2]:
    """The oldest format that can hold the event."""
    keys = action.__dict__
    for key in FORMAT_2.get(action.type, ()):
        if keys[key] is not None:
            return 2
    return 2 if cause == "admin" and action.type == "removed" else 1


def version_of(entry: Entry) -> int:
    """Of a sound event, without decoding it."""
    return 2 if entry.data.startswith(b'{"v":2,') else 1


def has_text_hash(entry: Entry) -> bool:
    """Whether a text belongs beside it, without decoding it. Inside a string, quotes would be escaped."""
    return b',"text_hash":"' in entry.data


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
    if event.v != version_for(event.cause, event.action):
        raise BrokenLog(entry.seq, f"It names format {event.v}, which is not the one that its keys call for.")
    return event


def newer_log() -> Refusal:
    return Refusal("NEWER_LOG", "This table was written by a newer version of Facedown.")


def _version(data: bytes) -> int:
    try:
        version = json.loads(data)["v"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return 0
    return version if isinstance(version, int) else 0
