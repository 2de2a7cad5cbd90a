"""What happens in a tournament. The events name players by their ids alone, and times are in ms."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, JsonValue

# Why a player is no longer drawn. Only one that was removed cannot come back.
Withdrawal: TypeAlias = Literal["left", "removed", "absent", "barred"]
EndReason: TypeAlias = Literal["completed", "too-few-players", "cancelled", "not-started"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Created(Stored):
    type: Literal["created"] = "created"
    title: str = Field(
        default="", exclude=True
    )  # kept as a text, so that it can be erased with the organiser
    organiser: str  # empty if the admin made it without a player
    game: str
    preset: str
    options: dict[str, JsonValue]
    seats: int  # at the largest table
    fewest_seats: int
    rounds: int
    rated: bool
    listed: bool
    start_at: int | None
    turn: int
    window: int
    show_up: int
    pause: int  # between two rounds
    secret: str = Field(repr=False)


class Joined(Stored):
    type: Literal["joined"] = "joined"
    player: str


class Withdrew(Stored):
    type: Literal["withdrew"] = "withdrew"
    player: str
    why: Withdrawal


class Started(Stored):
    type: Literal["started"] = "started"


class Drawn(Stored):
    """The next round."""

    type: Literal["drawn"] = "drawn"
    tables: dict[str, list[str]]
    byes: list[str]
    voided: list[str]  # the earlier tables that it did not count


class Opened(Stored):
    """These tables have been made, so their players can be sent there."""

    type: Literal["opened"] = "opened"
    tables: list[str]


class Missed(Stored):
    """A table closed before its deal. Those who came get `next_table`, or a walkover if they are too few."""

    type: Literal["missed"] = "missed"
    table: str
    came: list[str]
    next_table: str | None


class Abandoned(Stored):
    """A table ended with no result."""

    type: Literal["abandoned"] = "abandoned"
    table: str


class Scored(Stored):
    """A table's result. Whether it is void is not noted here, but read from the results when needed."""

    type: Literal["scored"] = "scored"
    table: str
    places: dict[str, int]  # by player


class Ended(Stored):
    type: Literal["ended"] = "ended"
    why: EndReason


Action: TypeAlias = Annotated[
    Created | Joined | Withdrew | Started | Drawn | Opened | Missed | Abandoned | Scored | Ended,
    Field(discriminator="type"),
]
