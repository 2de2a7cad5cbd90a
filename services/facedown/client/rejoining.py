"""Getting the token of a seat that a player has already."""

from dataclasses import replace

from facedown.client.connection import Connection
from facedown.client.errors import seat_given_up
from facedown.client.tickets import Ticket
from facedown.table import fairness
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_pb2 import TABLE_STATE_OPEN, Player, Table, Update

PLAYER_TOKEN_PREFIX = "fdp_"


def player_at(table: Table, seat: str) -> Player:
    """An empty one if the table has no such seat."""
    return next((player for player in table.players if player.seat == seat), Player())


def is_for(ticket: Ticket, table: Table) -> bool:
    """False once the seat has been given up before the start, even if its player has taken it anew."""
    bound = player_at(table, ticket.seat).entropy_hash
    return not ticket.entropy or bound == fairness.commitment(ticket.entropy)


def is_given_up(ticket: Ticket, before: Table, update: Update) -> bool:
    """Whether the update frees the seat that this ticket took. `before` is the table as it found it."""
    return (
        update.table.state == TABLE_STATE_OPEN and is_for(ticket, before) and not is_for(ticket, update.table)
    )


async def rejoin(connection: Connection, table_id: str, player: str) -> pb.JoinTableResponse:
    """Unlike a bare JoinTable, it leaves a player that has no seat without one."""
    if not (await connection.call(pb.GetTableRequest(table_id=table_id), pb.GetTableResponse, player)).seat:
        raise seat_given_up()
    joined = await connection.call(pb.JoinTableRequest(table_id=table_id), pb.JoinTableResponse, player)
    if not joined.rejoined:  # the seat was freed between the two calls
        await connection.call(pb.LeaveTableRequest(table_id=table_id), pb.LeaveTableResponse, joined.token)
        raise seat_given_up()
    return joined


async def with_current_token(connection: Connection, ticket: Ticket, player: str) -> Ticket:
    """For a token that ended when the player signed its other devices out. Raises WRONG_TOKEN on those."""
    joined = await rejoin(connection, ticket.table_id, player)
    if joined.seat != ticket.seat or joined.token == ticket.token or not is_for(ticket, joined.table):
        raise seat_given_up()
    return replace(ticket, token=joined.token)
