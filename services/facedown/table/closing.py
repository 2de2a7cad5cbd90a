"""Ending a table without a result."""

from facedown.engine import Happening, Step
from facedown.table.events import Cause, CloseReason
from facedown.table.refusals import Refusal
from facedown.table.state import State, Table

# Why a table is closed when its own clock runs out in each state.
LAPSED: dict[State, CloseReason] = {"open": "unfilled", "revealing": "unrevealed", "playing": "idle"}

WHY_CLOSED: dict[CloseReason, str] = {
    "owner": "its owner closed it",
    "admin": "the host closed it",
    "unfilled": "it was not filled in time",
    "unrevealed": "a seat did not reveal its entropy",
    "deserted": "everybody has left",
    "idle": "nobody has played for too long",
}


def check(table: Table, cause: Cause, reason: CloseReason, at: int) -> None:
    due, seat = table.due
    if reason != (LAPSED[table.state] if cause == "clock" else cause):
        raise Refusal("NOT_ALLOWED", f"The {cause} cannot close this table as '{reason}'.")
    if cause == "owner" and table.created.rated and table.state == "playing":
        raise Refusal("NOT_ALLOWED", "A rated game has started, so its owner cannot close it.")
    if cause == "clock" and (seat or at < due):
        raise Refusal("NOT_ALLOWED", "The table is closed before its deadline.")
    if reason == "unrevealed" and table.allows_missing_reveal:
        raise Refusal("NOT_ALLOWED", "The table is closed for a missing reveal, which its seats allow.")


def close(table: Table, reason: CloseReason, story: list[Happening]) -> Step:
    why = WHY_CLOSED[reason]
    if reason == "unrevealed":
        owing = [seat for seat, player in table.seating.players.items() if player.owes_entropy]
        why += f" ({', '.join(owing)})"
    table.end("closed")
    table.close_reason = reason
    return Step([*story, Happening("closed", f"The table is closed: {why}.", word=reason)])
