"""The RPCs of ClubService about matchmaking and tournaments. `token` is a player's, unless stated."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from datetime import datetime
from typing import Any

from facedown.client.connection import Connection
from facedown.client.options import game_options
from facedown.v1 import club_service_pb2 as pb
from facedown.v1.games_pb2 import GameOptions
from facedown.v1.tournament_pb2 import Tournament


class MatchCalls:
    connection: Connection

    async def matchmake(
        self,
        game: str,
        seats: int,
        token: str,
        *,
        preset: str = "",
        rated: bool = False,
        bots_after_seconds: int = 0,
    ) -> AsyncGenerator[pb.MatchmakeResponse]:
        """Messages with `waiting`, and a last one with `table_id`. Closing it gives the place up."""
        request = pb.MatchmakeRequest(
            game=game, seats=seats, preset=preset, rated=rated, bots_after_seconds=bots_after_seconds
        )
        async with aclosing(self.connection.stream(lambda: request, pb.MatchmakeResponse, token)) as stream:
            async for response in stream:
                if not response.HasField("heartbeat"):
                    yield response
                if response.table_id:
                    return

    async def create_tournament(
        self,
        game: str,
        seats: int,
        rounds: int,
        token: str,
        *,
        title: str = "",
        preset: str = "",
        options: Mapping[str, Any] | GameOptions | None = None,
        rated: bool = False,
        listed: bool = False,
        start_time: datetime | None = None,
        turn_seconds: int = 0,
        window_seconds: int = 0,
        show_up_seconds: int = 0,
        pause_seconds: int | None = None,
        player: str = "",
    ) -> Tournament:
        """`token` is the organiser's or the admin's. Beside the admin's, `player` is the organiser's."""
        request = pb.CreateTournamentRequest(
            game=game,
            seats=seats,
            rounds=rounds,
            title=title,
            preset=preset,
            options=game_options(game, options) if isinstance(options, Mapping) else options,
            rated=rated,
            listed=listed,
            turn_seconds=turn_seconds,
            window_seconds=window_seconds,
            show_up_seconds=show_up_seconds,
            pause_seconds=pause_seconds,
        )
        if start_time:
            request.start_time.FromMilliseconds(round(start_time.timestamp() * 1000))
        return (await self.connection.call(request, pb.CreateTournamentResponse, token, player)).tournament

    async def join_tournament(self, tournament_id: str, token: str) -> Tournament:
        request = pb.JoinTournamentRequest(tournament_id=tournament_id)
        return (await self.connection.call(request, pb.JoinTournamentResponse, token)).tournament

    async def leave_tournament(self, tournament_id: str, token: str, *, player_id: str = "") -> Tournament:
        """With a `player_id`, the organiser's or the admin's token removes that player for good."""
        request = pb.LeaveTournamentRequest(tournament_id=tournament_id, player_id=player_id)
        return (await self.connection.call(request, pb.LeaveTournamentResponse, token)).tournament

    async def start_tournament(self, tournament_id: str, token: str) -> Tournament:
        """Needs the organiser's or the admin's token."""
        request = pb.StartTournamentRequest(tournament_id=tournament_id)
        return (await self.connection.call(request, pb.StartTournamentResponse, token)).tournament

    async def cancel_tournament(self, tournament_id: str, token: str) -> Tournament:
        """Needs the organiser's or the admin's token."""
        request = pb.CancelTournamentRequest(tournament_id=tournament_id)
        return (await self.connection.call(request, pb.CancelTournamentResponse, token)).tournament

    async def get_tournament(self, tournament_id: str, token: str = "") -> pb.GetTournamentResponse:
        request = pb.GetTournamentRequest(tournament_id=tournament_id)
        return await self.connection.call(request, pb.GetTournamentResponse, token)

    async def watch_tournament(
        self, tournament_id: str, token: str = ""
    ) -> AsyncGenerator[pb.WatchTournamentResponse]:
        """The tournament at present and whenever it changes, until its last result."""
        request = pb.WatchTournamentRequest(tournament_id=tournament_id)
        async with aclosing(
            self.connection.stream(lambda: request, pb.WatchTournamentResponse, token)
        ) as stream:
            async for response in stream:
                if response.HasField("tournament"):
                    yield response

    async def list_tournaments(
        self, token: str = "", *, mine: bool = False, all_live: bool = False
    ) -> list[Tournament]:
        """The listed ones, a player's own, or with the admin token all live ones. Fetches every page."""
        request = pb.ListTournamentsRequest(mine=mine, all_live=all_live, page_size=100)
        tournaments: list[Tournament] = []
        while True:
            page = await self.connection.call(request, pb.ListTournamentsResponse, token)
            tournaments += page.tournaments
            if not page.next_page_token:
                return tournaments
            request.page_token = page.next_page_token
