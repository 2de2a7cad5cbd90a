"""What each action does to a table. All checks come first, so a refused action changes nothing."""

from facedown.engine import Happening, Step
from facedown.renamed import renamed_parameters
from facedown.table import access, bans, closing, events, moving, presence, starting, texts
from facedown.table.deadlines import deadline
from facedown.table.events import Cause
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.state import Table

CAUSES: dict[str, tuple[Cause, ...]] = {
    "created": ("owner",),
    "joined": ("player",),
    "revealed": ("player",),
    "entropy-left-out": ("clock",),
    "moved": ("player", "bot", "clock"),
    "chatted": ("player",),
    "left": ("player",),
    "returned": ("player",),
    "filled": ("owner",),
    "removed": ("owner", "admin"),
    "reissued": ("owner",),
    "rekeyed": ("player",),
    "rotated": ("player",),
    "erased": ("player",),
    "banned": ("admin",),
    "extended": ("clock",),
    "inspected": ("admin",),
    "closed": ("owner", "admin", "clock"),
}

SEATLESS = (
    "created",
    "entropy-left-out",
    "filled",
    "rotated",
    "erased",
    "banned",
    "extended",
    "inspected",
    "closed",
)


@renamed_parameters(deed="new")
def carry_out(table: Table, new: NewEvent, at: int) -> Step:
    table.require_live()
    action, seat = new.action, new.seat
    if new.cause not in CAUSES[action.type] or (table.seq == 0) != (action.type == "created"):
        raise Refusal("NOT_ALLOWED", f"The {new.cause} cannot cause an event '{action.type}' here.")
    if seat and action.type in SEATLESS:
        raise Refusal("NOT_ALLOWED", f"An event '{action.type}' is about no seat.")
    if new.text:
        texts.check(action, new.text)
    match action:
        case events.Moved():
            return moving.move(table, new, action, at)
        case events.Created():
            return starting.create(table, action, at)
        case events.Joined():
            return starting.join(table, seat, action, new.text, at)
        case events.Filled():
            return starting.fill(table, action.bot, at)
        case events.Revealed():
            return starting.reveal(table, seat, bytes.fromhex(action.entropy), at)
        case events.EntropyLeftOut():
            return starting.stop_waiting(table, at)
        case events.Chatted():
            return Step([texts.chat(table, seat, action, new.text)])
        case events.Left():
            return presence.leave(table, seat, at)
        case events.Returned():
            return Step([presence.come_back(table, seat)])
        case events.Removed():
            return Step([presence.remove(table, seat, new.cause)])
        case events.Reissued():
            return Step([access.reissue(table, seat, action)])
        case events.Rekeyed():
            return Step([access.rekey(table, seat, action)])
        case events.Rotated():
            return Step([access.rotate(table, action)])
        case events.Erased():
            return Step([access.erase(table, action)])
        case events.Banned():
            return bans.ban(table, action.player_id, at)
        case events.Extended():
            return Step([_extend(table, at)])
        case events.Inspected():
            return Step([Happening("inspected", "The host has looked at this table's hidden cards.")])
        case events.Closed():
            closing.check(table, new.cause, action.reason, at)
            return closing.close(table, action.reason, [])


def _extend(table: Table, at: int) -> Happening:
    if at < table.due[0]:
        raise Refusal("NOT_ALLOWED", "The clocks are extended, but none had run out.")
    table.since = at
    for seat, asked in table.asked.items():
        asked.since = at
        asked.deadline = deadline(table.created.clocks, table.seating.players[seat], asked.turn, at)
    return Happening("extended", "The host was out of reach, so the clocks start again.")
