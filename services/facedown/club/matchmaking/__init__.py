"""Matchmaking: queues of players who wait, and the tables that they are given."""
