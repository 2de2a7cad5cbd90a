"""The prompts that are out, with their ids and deadlines."""

from collections.abc import Mapping
from dataclasses import dataclass

from facedown.engine import Seat, Turn
from facedown.table.events import Clocks
from facedown.table.seating import Player

BOT_WINDOW_SHARE = 4  # a bot takes a quarter of its turn over a window, whatever its cards


@dataclass(slots=True)
class Asked:
    turn: Turn
    prompt_id: str
    since: int
    deadline: int | None
    hash: bytes = b""  # of the event that asked


def deadline(clocks: Clocks, player: Player, turn: Turn, since: int) -> int | None:
    is_turn = turn.kind == "turn"
    if player.bot:
        return since + (clocks.bot if is_turn else clocks.bot // BOT_WINDOW_SHARE)
    clock = clocks.turn if is_turn else clocks.window
    if player.presence != "here":
        return since + min(clock or clocks.away, clocks.away)
    return since + clock if clock else None


def prompt_id(head: bytes, seat: Seat) -> str:
    """Made from the hash of the event that asked, so that an id from a lost history matches nothing."""
    return f"{head[:6].hex()}-{seat}"


def earliest(asked: Mapping[Seat, Asked]) -> tuple[int, Seat] | None:
    first = None
    for seat, each in asked.items():
        if each.deadline is not None and (first is None or each.deadline < first[0]):
            first = each.deadline, seat
    return first
