"""What tournaments hold about a player: to hand it over, and to erase it."""

from facedown.club.tournaments import events
from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.fold import Tournament
from facedown.players.holdings import Item
from facedown.players.messages import json_time

PAGE = 20


class TournamentsOfPlayers:
    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments, self._streams = tournaments, tournaments.streams

    async def export(self, player_id: str, for_admin: bool, cursor: str) -> tuple[list[Item], str]:
        score, _, last = cursor.partition("-")
        before = (int(score), last) if score.isascii() and score.isdigit() and len(score) < 16 else None
        found = await self._streams.noted(player_id, PAGE + 1, before)
        items: list[Item] = []
        for _, tournament_id in found[:PAGE]:
            if (state := await self._tournaments.find(tournament_id)) and state.involves(player_id):
                items.append(await self._item(tournament_id, state, player_id))
        return items, "{}-{}".format(*found[PAGE - 1]) if len(found) > PAGE else ""

    async def erase(self, player_id: str) -> None:
        while found := await self._streams.noted(player_id, PAGE):
            for _, tournament_id in found:
                await self.erase_in(tournament_id, player_id)
                await self._streams.unnote(player_id, tournament_id)

    async def erase_in(self, tournament_id: str, player_id: str) -> None:
        """Its id stays, so that the others' standings and the draws still follow."""
        if (state := await self._tournaments.find(tournament_id)) is None:
            return await self._streams.erase_title(tournament_id)  # nobody can tell whose it is
        await self._tournaments.withdraw(tournament_id, player_id, "barred")
        if state.created.organiser == player_id:
            await self._streams.erase_title(tournament_id)
            await self._tournaments.write(tournament_id, _cancel_if_stranded)
        return None

    async def _item(self, tournament_id: str, state: Tournament, player_id: str) -> Item:
        item: Item = {"kind": "tournament", "id": tournament_id, "game": state.created.game}
        item |= {"time": json_time(state.created_at), "organiser": state.created.organiser == player_id}
        if item["organiser"]:
            item["title"] = await self._streams.title(tournament_id)
        return item | {"entered": player_id in state.players, "withdrawn": state.players.get(player_id)}


def _cancel_if_stranded(state: Tournament, _: int) -> events.Ended | None:
    return events.Ended(why="cancelled") if state.phase == "open" and not state.created.start_at else None
