"""What the queues hold about a player: to hand it over, and to erase it."""

from facedown.club.matchmaking.places import Match
from facedown.club.matchmaking.store import Queues
from facedown.players.holdings import Item
from facedown.players.messages import json_time


class SearchesOfPlayers:
    def __init__(self, queues: Queues) -> None:
        self._queues = queues

    async def export(self, player_id: str, for_admin: bool, cursor: str) -> tuple[list[Item], str]:
        """Its search for a game, or the last one that found it a table."""
        place, (match, _) = await self._queues.find(player_id)
        if place:
            return [{"kind": "search", "time": json_time(place.since), **place.queue.model_dump()}], ""
        if isinstance(match, Match):
            return [
                {"kind": "search", "time": json_time(match.since[player_id]), **match.queue.model_dump()}
            ], ""
        return [], ""

    async def erase(self, player_id: str) -> None:
        await self._queues.forget(player_id)
