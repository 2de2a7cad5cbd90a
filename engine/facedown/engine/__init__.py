"""The rules, pure: no I/O, clock, protobuf or Redis. Time and randomness are inputs."""

from facedown.engine.choices import Choice, Move, Pick, Range, Seat, Slot, Split, Value
from facedown.engine.errors import BadSetup, IllegalMove, NotPrompted, UnreadableMove
from facedown.engine.game import Game, Options, Preset, Result, Setup, Step, Term, View
from facedown.engine.generator import Dice, Generator
from facedown.engine.happenings import Happening
from facedown.engine.notation import Lexicon
from facedown.engine.prompts import LegalMove, Prompt, Turn

__all__ = [
    "BadSetup",
    "Choice",
    "Dice",
    "Game",
    "Generator",
    "Happening",
    "IllegalMove",
    "LegalMove",
    "Lexicon",
    "Move",
    "NotPrompted",
    "Options",
    "Pick",
    "Preset",
    "Prompt",
    "Range",
    "Result",
    "Seat",
    "Setup",
    "Slot",
    "Split",
    "Step",
    "Term",
    "Turn",
    "UnreadableMove",
    "Value",
    "View",
]
