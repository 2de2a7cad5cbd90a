"""Ratings as rated results are added, in the order of their stream."""

import struct
from collections import Counter, defaultdict
from collections.abc import Mapping

from facedown.club.ratings.model import MODEL, Rating, points
from facedown.club.results.entries import Result

POINT = struct.Struct("<QQi")  # a result's number, when its game ended, and the rating after it


class RatingFold:
    def __init__(self, before: Mapping[str, Rating]) -> None:
        """A player who is not in `before` is a newcomer."""
        # openskill's own objects are kept from game to game: making them anew would double the cost.
        self._teams = defaultdict(
            lambda: [MODEL.rating()],
            {player_id: [MODEL.rating(mu, sigma)] for player_id, (mu, sigma, _) in before.items()},
        )
        self._games_before = Counter({player_id: rating.games for player_id, rating in before.items()})
        self.points: dict[str, bytearray] = defaultdict(bytearray)  # each player's, for the results added

    def add(self, seq: int, result: Result) -> None:
        players, teams = result.players, self._teams
        rated = MODEL.rate([teams[each] for each in players], ranks=[*result.standing()])
        for player_id, team in zip(players, rated, strict=True):
            teams[player_id] = team
            self.points[player_id] += POINT.pack(seq, result.ended_at, points(team[0].mu, team[0].sigma))

    def rating(self, player_id: str) -> Rating:
        [skill], added = self._teams[player_id], len(self.points[player_id]) // POINT.size
        return Rating(skill.mu, skill.sigma, self._games_before[player_id] + added)
