"""A banned player's place at a table. Its tokens come back by a rotation, once the ban is over."""

from facedown.engine import Happening, Step
from facedown.table import presence
from facedown.table.access import has_token
from facedown.table.refusals import Refusal
from facedown.table.state import Table


def ban(table: Table, player_id: str, at: int) -> Step:
    if not has_token(table, player_id):
        raise Refusal("NOT_ALLOWED", "That player has no token at this table.")
    if table.created.owner == player_id:
        table.owner_token_hash = ""
    if (seat := table.seating.seat_of(player_id)) is None:
        return Step([Happening("banned", "The host has banned the table's owner.")])
    player = table.seating.players[seat]
    player.token_hash, player.was_banned, table.has_bots = "", True, True
    story = [Happening("banned", f"The host has banned the player of {seat}.", seat)]
    if player.presence == "left":
        return Step(story)
    step = presence.leave(table, seat, at)
    return Step(story + step.happenings, step.result)
