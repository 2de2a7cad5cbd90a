"""The RPCs of ClubService about results and ratings. A player's `token` shows it its own tables' ids."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from facedown.client.connection import Connection, R
from facedown.v1 import club_service_pb2 as pb


class ResultCalls:
    connection: Connection

    async def list_results(
        self, *, player_id: str = "", game: str = "", most: int | None = 50, token: str = ""
    ) -> list[pb.GameResult]:
        """The newest `most` results, or with None all: of one player or of all, at one game or at all."""
        request = pb.ListResultsRequest(player_id=player_id, game=game)
        return list((await self._pages(request, pb.ListResultsResponse, "results", most, token)).results)

    async def watch_results(
        self, game: str, token: str, *, after_seq: int = 0, after_hash: bytes = b""
    ) -> AsyncGenerator[pb.ResultEntry]:
        """Every result and void after this one, for ever, each once. Needs the admin token."""
        request = pb.WatchResultsRequest(game=game, after_seq=after_seq, after_hash=after_hash)
        async with aclosing(
            self.connection.stream(lambda: request, pb.WatchResultsResponse, token)
        ) as stream:
            async for response in stream:
                if response.HasField("entry"):
                    request.after_seq, request.after_hash = response.entry.seq, response.entry.hash
                    yield response.entry

    async def get_leaderboard(self, game: str, *, most: int | None = 50) -> list[pb.LeaderboardEntry]:
        """The best `most` players, or with None all."""
        request = pb.GetLeaderboardRequest(game=game)
        return list((await self._pages(request, pb.GetLeaderboardResponse, "entries", most)).entries)

    async def get_ratings(self, token: str = "", *, player_id: str = "") -> pb.GetRatingsResponse:
        """Of the token's own player, or of anyone by its id."""
        request = pb.GetRatingsRequest(player_id=player_id)
        return await self.connection.call(request, pb.GetRatingsResponse, token)

    async def get_rating_history(
        self, game: str, token: str = "", *, player_id: str = "", most: int | None = None
    ) -> list[pb.RatingPoint]:
        """The rating after each game, newest first."""
        request = pb.GetRatingHistoryRequest(player_id=player_id, game=game)
        return list((await self._pages(request, pb.GetRatingHistoryResponse, "points", most, token)).points)

    async def _pages(
        self, request: Any, response: type[R], field: str, most: int | None, token: str = ""
    ) -> R:
        """Pages joined, until `field` has `most` items."""
        joined = response()
        while most is None or len(getattr(joined, field)) < most:
            request.page_size = 1000 if most is None else min(most - len(getattr(joined, field)), 1000)
            page: Any = await self.connection.call(request, response, token)
            joined.MergeFrom(page)
            if not page.next_page_token:
                break
            request.page_token = page.next_page_token
        return joined
