"""Tokens of a table that has ended. Its log is sealed, so no event there can end a player's tokens."""

from facedown.table.state import Table
from facedown.worker.credentials import Caller
from facedown.worker.identities import Players


async def check_token_after_end(players: Players, table: Table, caller: Caller) -> None:
    """Refuses the seat's or owner's token of a player who is banned or deleted."""
    player_id = caller.player_at(table) if table.over else ""
    if player_id and (refusal := await players.refusal(player_id, "ban")):
        raise refusal
