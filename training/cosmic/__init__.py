"""Cosmic Poker, for training."""
