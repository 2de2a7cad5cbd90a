"""Waiting for the table that a queue or a tournament gives a player."""

from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing

from grpc import StatusCode

from facedown.client.errors import Refused
from facedown.v1.club_service_pb2 import MatchmakeResponse, WatchTournamentResponse
from facedown.v1.table_pb2 import Table

BEFORE_THE_DEAL = ("unfilled", "unrevealed")


async def matched_table(
    search: AsyncGenerator[MatchmakeResponse], on_waiting: Callable[[int], object]
) -> str:
    async with aclosing(search):
        async for response in search:
            if response.table_id:
                return response.table_id
            on_waiting(response.waiting)
    raise Refused(StatusCode.INTERNAL, "INTERNAL", "The host ended the search without a table.")


async def next_table(
    watch: AsyncGenerator[WatchTournamentResponse],
    past: Collection[str],
    on_change: Callable[[WatchTournamentResponse], object] = lambda _: None,
) -> str:
    """Empty once the tournament is over, or the player is out of it and has no table left."""
    async with aclosing(watch):
        async for response in watch:
            on_change(response)
            if response.table_id and response.table_id not in past:
                return response.table_id
            is_out = response.own.withdrawn or not response.HasField("own")
            is_expected = any(each.kind == "playing" and not each.table_id for each in response.own.scores)
            if is_out and not is_expected:
                break
    return ""


def was_missed(table: Table) -> bool:
    """Whether it closed before its deal, for want of a player."""
    return table.close_reason in BEFORE_THE_DEAL
