"""The rules, pure: no I/O, clock, protobuf or Redis. Time and randomness are inputs."""

from facedown.engine.board import Board, Counter, Pile
from facedown.engine.choices import Choice, Move, Pick, Range, Seat, Slot, Split, Value
from facedown.engine.errors import BadSetup, IllegalMove, NotPrompted, UnreadableMove
from facedown.engine.game import Game, Options, Preset, Result, Setup, Step, Term, View
from facedown.engine.generator import Dice, Generator
from facedown.engine.happenings import Happening, Reveals
from facedown.engine.labels import Label
from facedown.engine.notation import Lexicon
from facedown.engine.outcome import Place, ranked
from facedown.engine.prompts import LegalMove, Prompt, Turn

__all__ = [
    "BadSetup",
    "Board",
    "Choice",
    "Counter",
    "Dice",
    "Game",
    "Generator",
    "Happening",
    "IllegalMove",
    "Label",
    "LegalMove",
    "Lexicon",
    "Move",
    "NotPrompted",
    "Options",
    "Pick",
    "Pile",
    "Place",
    "Preset",
    "Prompt",
    "Range",
    "Result",
    "Reveals",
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
    "ranked",
]
