"""Ratings and leaderboards: a fold of the results of rated tables."""
