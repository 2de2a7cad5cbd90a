"""Cockroach Poker, for training."""
