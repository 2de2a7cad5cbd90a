"""The RPCs that read ratings."""

import re

from facedown.club.lookups import known_game, profiles
from facedown.club.ratings.store import Ratings, Row, is_place
from facedown.engine.games import GAMES
from facedown.players.directory import Directory, claimed_id, known
from facedown.players.messages import profile
from facedown.table.refusals import Refusal
from facedown.v1 import club_service_pb2 as pb
from facedown.v1.player_service_pb2 import Profile
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller

PAGE, LARGEST_PAGE, LONGEST_HISTORY = 50, 200, 1000


class RatingCalls:
    def __init__(self, worker: WorkerContext, directory: Directory) -> None:
        self._worker, self._directory = worker, directory
        self._ratings = Ratings(worker.rooms.log.servers)

    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, caller: Caller
    ) -> pb.GetLeaderboardResponse:
        self._worker.limits.count("replays", caller)
        game, size = known_game(request.game), min(request.page_size or PAGE, LARGEST_PAGE)
        if request.page_token and not is_place(request.page_token):
            raise Refusal("BAD_REQUEST", "That page token is not one that GetLeaderboard gave.")
        rows, players = await self._ratings.leaderboard(game, size + 1, request.page_token)
        people = await profiles(self._directory, (row.player_id for row in rows[:size]))
        return pb.GetLeaderboardResponse(
            entries=[_entry(game, row, people[row.player_id]) for row in rows[:size]],
            next_page_token=rows[size - 1].place if len(rows) > size else "",
            players=players,
        )

    async def get_ratings(self, request: pb.GetRatingsRequest, caller: Caller) -> pb.GetRatingsResponse:
        player = await self._player(request.player_id, caller)
        rows = {game: await self._ratings.row(game, player.id) for game in GAMES}
        return pb.GetRatingsResponse(
            player=player, ratings=[_entry(game, row, player) for game, row in rows.items() if row]
        )

    async def get_rating_history(
        self, request: pb.GetRatingHistoryRequest, caller: Caller
    ) -> pb.GetRatingHistoryResponse:
        player, game = await self._player(request.player_id, caller), known_game(request.game)
        if not re.fullmatch(r"([1-9][0-9]{0,8})?", request.page_token):
            raise Refusal("BAD_REQUEST", "That page token is not one that GetRatingHistory gave.")
        size = min(request.page_size or LARGEST_PAGE, LONGEST_HISTORY)
        points = await self._ratings.history(game, player.id, size, int(request.page_token or 0) or None)
        response = pb.GetRatingHistoryResponse()
        for number, seq, ended_at, rating, change in points:
            response.points.add(
                games=number, result_seq=seq, end_time=timestamp(ended_at), rating=rating, change=change
            )
        if points and points[-1].number > 1:
            response.next_page_token = str(points[-1].number - 1)
        return response

    async def _player(self, player_id: str, caller: Caller) -> Profile:
        """The one with this id, or else the caller, whose token the service has checked."""
        self._worker.limits.count("player_reads", caller)
        player_id = player_id or claimed_id(caller)
        return profile(player_id, known(await self._directory.cache.read(player_id)))


def _entry(game: str, row: Row, player: Profile) -> pb.LeaderboardEntry:
    rating = row.rating
    return pb.LeaderboardEntry(
        player=player,
        rank=row.rank,
        rating=rating.points,
        games=rating.games,
        provisional=rating.is_provisional,
        mu=rating.mu,
        sigma=rating.sigma,
        game=game,
    )
