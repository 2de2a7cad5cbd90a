"""The game's words: what can be typed, and what a client can look up."""

from facedown.engine.cosmic import betting
from facedown.engine.cosmic.cards import COMPROMISE, DECK
from facedown.engine.cosmic.plays import UNITS
from facedown.engine.game import Term
from facedown.engine.happenings import Reveals
from facedown.engine.notation import Lexicon

LEXICON = Lexicon(
    verbs=("pass", *betting.VERBS, "draw", "show", "discard", "give", "levy", *UNITS),
    names=(*DECK, *(word for unit in UNITS.values() for word in unit.words)),
    aliases={"compromise": COMPROMISE, "t": "10", "zap": "cosmic-zap", "one-pair": "pair"},
)

GLOSSARY = tuple(
    Term(unit.name, unit.kind, unit.title, f"In {unit.when.text}. {unit.rule}") for unit in UNITS.values()
)

REVEALS: Reveals = {
    "dealt": "private",
    "got": "private",
    "lost": "private",
    "saw": "private",
    "showed": "public",
    "declared": "public",  # Cavalry and Sniveler name their cards aloud
    "exposed": "public",  # Aura
    "answered": "public",  # Seeker and Finder
    "picked-up": "public",  # how many Edicts Vulch gets
    "kept": "public",  # and how many Keeper does
    "carried": "public",
}
