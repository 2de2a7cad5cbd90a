"""Cosmic Poker, by Pat Luther. Start reading at `flow`."""

from facedown.engine.cosmic.game import Cosmic
from facedown.engine.cosmic.options import CosmicOptions, CosmicSetup

__all__ = ["Cosmic", "CosmicOptions", "CosmicSetup"]
