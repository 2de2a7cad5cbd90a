"""What a client calls a choice or a slot. Labels are fixed for a game, so they can tell no secret."""

from typing import NamedTuple


class Label(NamedTuple):
    text: str  # for a button or a field
    help: str = ""  # one line


def spelled_out(name: str) -> str:
    """Such as "Hand size" for "hand_size" or "hand-size"."""
    words = name.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]
