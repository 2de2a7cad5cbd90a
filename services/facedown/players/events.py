"""The actions in a player's stream. A token or code stands in them only as its hash."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field

Method: TypeAlias = Literal["created", "recovery_code", "link_code", "jwt"]
SanctionKind: TypeAlias = Literal["mute", "ban"]


class Created(BaseModel):
    """A guest has a token and a recovery code from the start. An account's player has neither."""

    type: Literal["created"] = "created"
    name: str
    token_hash: str = ""
    recovery_hash: str = ""
    account: str = ""


class SignedIn(BaseModel):
    type: Literal["signed_in"] = "signed_in"
    method: Method
    token_hash: str
    link_hash: str = ""  # of the code that it used up
    device: int = 0  # one that had a token already; 0 for a new one


class SignedOut(BaseModel):
    type: Literal["signed_out"] = "signed_out"
    device: int
    others: bool


class Linked(BaseModel):
    type: Literal["linked"] = "linked"
    account: str


class LinkCodeMade(BaseModel):
    type: Literal["link_code_made"] = "link_code_made"
    link_hash: str
    device: int


class RecoveryCodeReplaced(BaseModel):
    type: Literal["recovery_code_replaced"] = "recovery_code_replaced"
    recovery_hash: str


class Renamed(BaseModel):
    type: Literal["renamed"] = "renamed"
    name: str


class TableNoted(BaseModel):
    """The player is about to sit at a table, or to own it."""

    type: Literal["table_noted"] = "table_noted"
    table: str
    ended: list[str] = []  # earlier tables that no longer count towards its limit


class Rotated(BaseModel):
    """Its live tables have the tokens of this generation."""

    type: Literal["rotated"] = "rotated"
    generation: int


class Ignored(BaseModel):
    """The player mutes or blocks another, or no longer does."""

    type: Literal["ignored"] = "ignored"
    player: str
    how: Literal["muted", "blocked"]
    on: bool


class Sanctioned(BaseModel):
    """An act of the admin. It takes the place of any earlier sanction of its kind."""

    type: Literal["sanctioned"] = "sanctioned"
    act: str  # its id in the log of acts
    sanction: SanctionKind
    reason: str
    seconds: int = 0  # 0 is for good
    lifts: bool = False


class Deleted(BaseModel):
    type: Literal["deleted"] = "deleted"


class Erasing(BaseModel):
    """Takes the place of all earlier events."""

    type: Literal["erasing"] = "erasing"
    deleted_at: int
    tables: list[str]  # those that are left


class Erased(BaseModel):
    type: Literal["erased"] = "erased"


Action: TypeAlias = Annotated[
    Created
    | SignedIn
    | SignedOut
    | Linked
    | LinkCodeMade
    | RecoveryCodeReplaced
    | Renamed
    | TableNoted
    | Rotated
    | Ignored
    | Sanctioned
    | Deleted
    | Erasing
    | Erased,
    Field(discriminator="type"),
]
