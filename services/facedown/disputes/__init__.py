"""Disputed hands: their keys in Redis, their reports and their RPCs."""
