"""Liar's Dice, as a game for Facedown."""

from liars_dice.game import LiarsDice

__all__ = ["LiarsDice"]
