"""Cockroach Poker."""

from facedown.engine.cockroach.game import Cockroach
from facedown.engine.cockroach.options import CockroachOptions, CockroachSetup

__all__ = ["Cockroach", "CockroachOptions", "CockroachSetup"]
