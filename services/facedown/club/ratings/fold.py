"""Ratings as rated results are added, in the order of their stream."""

import struct
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Self

from openskill.models import PlackettLuceRating

from facedown.club.ratings.model import MODEL, Rating, points
from facedown.club.results.entries import Result

POINT = struct.Struct("<QQi")  # a result's number, when its game ended, and the rating after it


class _Teams(list[list[PlackettLuceRating]]):
    """Lets openskill rate them in place. Its deep copy is half the cost of a game in `bench/run ratings`."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


class RatingFold:
    def __init__(self, before: Mapping[str, Rating]) -> None:
        """A player who is not in `before` is a newcomer."""
        # openskill's own objects are kept from game to game: each new one costs a UUID.
        self._teams = defaultdict(
            lambda: [MODEL.rating()],
            {player_id: [MODEL.rating(mu, sigma)] for player_id, (mu, sigma, _) in before.items()},
        )
        self._games_before = Counter({player_id: rating.games for player_id, rating in before.items()})
        self.points: dict[str, bytearray] = defaultdict(bytearray)  # each player's, for the results added

    def add(self, seq: int, result: Result) -> None:
        players = result.players
        teams = _Teams(map(self._teams.__getitem__, players))
        sigmas = [skill.sigma for [skill] in teams]
        rated = MODEL.rate(teams, ranks=[*result.standing()])
        for player_id, sigma, [skill] in zip(players, sigmas, rated, strict=True):
            skill.sigma = min(skill.sigma, sigma)  # `limit_sigma`, for which openskill needs its copy
            self._teams[player_id][0] = skill
            self.points[player_id] += POINT.pack(seq, result.ended_at, points(skill.mu, skill.sigma))

    def rating(self, player_id: str) -> Rating:
        [skill], added = self._teams[player_id], len(self.points[player_id]) // POINT.size
        return Rating(skill.mu, skill.sigma, self._games_before[player_id] + added)
