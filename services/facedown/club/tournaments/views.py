"""What callers are shown of a tournament. Names and the title are looked up each time, and never kept."""

import asyncio
from collections.abc import Sequence

from facedown.club.lookups import profiles
from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.messages import standing_messages, tournament_message
from facedown.players.directory import Directory
from facedown.v1 import tournament_pb2 as pb
from facedown.v1.player_service_pb2 import Profile


class Views:
    def __init__(self, tournaments: Tournaments, directory: Directory) -> None:
        self._tournaments, self._directory = tournaments, directory

    async def tournament(self, tournament_id: str, state: Tournament) -> pb.Tournament:
        message = tournament_message(
            tournament_id, state, await self._tournaments.streams.title(tournament_id)
        )
        if message.HasField("organiser"):
            await self._name([message.organiser])
        return message

    async def standings(
        self, state: Tournament, voided: set[str], named: int | None = None
    ) -> list[pb.Standing]:
        """Beyond the first `named`, a profile has only its id."""
        found = await asyncio.to_thread(standing_messages, state, voided)
        await self._name([each.player for each in found[:named]])
        return found

    async def _name(self, blanks: Sequence[Profile]) -> None:
        people = await profiles(self._directory, (each.id for each in blanks))
        for each in blanks:
            each.CopyFrom(people[each.id])


def open_table_of(state: Tournament, player_id: str) -> str:
    """The id of the table at which the player is expected, or is playing."""
    table_id = state.table_of(player_id)
    return table_id if table_id and state.pending[table_id].stage == "open" else ""
