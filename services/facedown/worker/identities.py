"""Who a caller is, as far as a table needs to know. The players' own service answers."""

from dataclasses import dataclass
from typing import Literal, Protocol

from facedown.table.refusals import Refusal

PLAYER_TOKEN_PREFIX = "fdp_"


@dataclass(frozen=True, slots=True)
class Identity:
    player_id: str  # 24 characters of a-z and 2-7, like a table's id
    name: str
    generation: int  # from 0; goes up each time the player signs its other devices out, or is banned
    is_muted: bool = False


class Players(Protocol):
    async def identify(self, token: str) -> Identity:
        """Raises the Refusal WRONG_TOKEN for a token that is nobody's, or has ended, and BANNED."""

    async def note_table(self, player_id: str, table_id: str) -> None:
        """Durably, before the player is given a seat there or made its owner. Safe to do again.

        Raises WRONG_TOKEN if the player has been deleted, and LIMIT_REACHED if it has too many tables.
        """

    async def generation(self, player_id: str) -> int | None:
        """Read from the store, never from a cache. None if the player has been deleted."""

    async def refusal(self, player_id: str, sanction: Literal["mute", "ban"]) -> Refusal | None:
        """Why the player may not act, as of a second ago: it is deleted, banned, or under this sanction."""


class NoPlayers:
    """For a worker that serves tables alone."""

    async def identify(self, token: str) -> Identity:
        raise Refusal("WRONG_TOKEN", "This host has no players.")

    async def note_table(self, player_id: str, table_id: str) -> None:
        raise Refusal("WRONG_TOKEN", "This host has no players.")

    async def generation(self, player_id: str) -> int | None:
        return None

    async def refusal(self, player_id: str, sanction: Literal["mute", "ban"]) -> Refusal | None:
        return None
