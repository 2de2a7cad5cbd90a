"""People who leave, come back or are removed."""

from facedown.engine import Happening, Seat, Step
from facedown.table import closing, starting
from facedown.table.deadlines import deadline
from facedown.table.events import Cause
from facedown.table.refusals import Refusal
from facedown.table.state import Table


def leave(table: Table, seat: Seat, at: int) -> Step:
    player = table.seating.person(seat)
    table.social_events += 1
    story = [Happening("left", f"{player.name} leaves {seat}.", seat, word=player.name)]
    if table.state == "open":
        del table.seating.players[seat]
        return Step(story)
    player.presence = "left"
    if table.seating.deserted:
        return closing.close(table, "deserted", story)
    if player.owes_entropy and table.version > 1:  # a table in format 1 waits out its clock
        if table.allows_missing_reveal:
            return starting.leave_out(table, [seat], at, story)
        return closing.close(table, "unrevealed", story)
    if asked := table.asked.get(seat):
        soon = at + table.created.clocks.away
        asked.deadline = min(asked.deadline or soon, soon)
    return Step(story)


def come_back(table: Table, seat: Seat) -> Happening:
    player = table.seating.person(seat)
    if player.presence == "here":
        raise Refusal("WRONG_STATE", f"{seat} is already here.")
    table.social_events += 1
    player.presence, player.lapses = "here", 0
    player.missed_a_turn = player.has_stand_in = False
    if asked := table.asked.get(seat):
        # Counted from when it was asked, so that leaving and returning buys no time.
        asked.deadline = deadline(table.created.clocks, player, asked.turn, asked.since)
    return Happening("returned", f"{player.name} is back at {seat}.", seat, word=player.name)


def remove(table: Table, seat: Seat, cause: Cause) -> Happening:
    table.require_open()
    player = table.seating.player(seat)
    del table.seating.players[seat]
    if player.player_id:
        table.seating.removed.add(player.player_id)
    who = "host" if cause == "admin" else "owner"
    return Happening("removed", f"The {who} removes {player.name} from {seat}.", seat, word=player.name)
