"""A player's results and ratings, for its export."""

from google.protobuf.json_format import MessageToDict
from pydantic import JsonValue

from facedown.club.lookups import reading_results
from facedown.club.ratings.store import Ratings
from facedown.club.results.history import newest, page_token, tops_of
from facedown.club.results.messages import result_message
from facedown.engine.games import GAMES
from facedown.players.messages import json_time
from facedown.store.servers import Servers

PAGE = 200  # results


class ResultsOfPlayers:
    def __init__(self, servers: Servers) -> None:
        self._ratings = Ratings(servers)
        self._results = self._ratings.results

    async def export(
        self, player_id: str, for_admin: bool, cursor: str
    ) -> tuple[list[dict[str, JsonValue]], str]:
        """Its ratings, and then its results, newest first. The other players have only their ids."""
        items: list[dict[str, JsonValue]] = []
        for game in GAMES if not cursor else ():
            if (rating := await self._ratings.of(game, player_id)).games:
                items.append({"kind": "rating", "game": game, "rating": rating.points, **rating._asdict()})
        with reading_results():
            page, rest = await newest(self._results, tops_of(cursor, list(GAMES)), player_id, PAGE)
        for seq, result, voided in page:
            message = MessageToDict(result_message(seq, result, shows_table=True, voided=voided))
            time = json_time(result.ended_at)
            items.append({"kind": "result", "table": result.table, "time": time, "result": message})
        return items, page_token(rest)

    async def erase(self, player_id: str) -> None:
        """A result has no name in it, and stays: the other players' ratings rest on it."""
