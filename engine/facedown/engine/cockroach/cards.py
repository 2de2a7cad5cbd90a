"""The three decks. Only a card's rank matters."""

from facedown.engine.notation import Lexicon

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
CREATURES = ("bat", "cockroach", "fly", "rat", "scorpion", "spider", "stink-bug", "toad")

# Copies of each rank, in the order that a deck has before its shuffle.
DECKS = {
    "standard": dict.fromkeys(RANKS, 8),
    "jokers": dict.fromkeys(RANKS, 8) | {"joker": 4},
    "creatures": dict.fromkeys(CREATURES, 8),
}

ORDER = {rank: place for place, rank in enumerate((*RANKS, "joker", *CREATURES))}

_SPELLED = "two three four five six seven eight nine ten jack queen king ace"

LEXICON = Lexicon(
    verbs=("offer", "accept", "reject", "peek", "pass"),
    names=ORDER,
    aliases=dict(zip(_SPELLED.split(), RANKS, strict=True)) | {"t": "10", "stinkbug": "stink-bug"},
)


def in_order(cards: list[str]) -> list[str]:
    return sorted(cards, key=ORDER.__getitem__)
