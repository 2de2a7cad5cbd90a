"""Who came to one of the club's tables, and whether it still holds them."""

from typing import NamedTuple

from facedown.table.refusals import Refusal
from facedown.table.state import Table
from facedown.worker.context import WorkerContext


class Attendance(NamedTuple):
    is_over: bool
    was_dealt: bool = False
    was_missed: bool = False  # it closed before its deal, for want of a player
    came: frozenset[str] = frozenset()  # the players who were not to blame for that
    left: frozenset[str] = frozenset()  # those who have walked out of its game

    def holds(self, player_id: str) -> bool:
        return not self.is_over and player_id not in self.left


async def attendance(worker: WorkerContext, table_id: str) -> Attendance | None:
    """None if there is no such table. A halted one counts as over."""
    try:
        with worker.rooms.enter(table_id) as room:
            async with room.present() as table:
                return _attendance(table)
    except Refusal as refusal:
        if refusal.reason not in ("UNKNOWN_TABLE", "TABLE_HALTED"):
            raise
        return Attendance(is_over=True) if refusal.reason == "TABLE_HALTED" else None


def _attendance(table: Table) -> Attendance:
    seated = {each.player_id: each for each in table.seating.players.values() if each.player_id}
    left = frozenset(player_id for player_id, each in seated.items() if each.presence == "left")
    # Leaving closes a table at once, so the others may have had no time to reveal.
    ran_out = table.close_reason == "unrevealed" and not any(seated[each].owes_entropy for each in left)
    silent = {player_id for player_id, each in seated.items() if ran_out and each.owes_entropy}
    was_dealt = table.game is not None
    was_missed = table.over and not was_dealt and table.close_reason != "admin"
    return Attendance(table.over, was_dealt, was_missed, frozenset(seated.keys() - left - silent), left)
