"""What a player may be called."""

from contextlib import suppress

import disarm

from facedown.table.refusals import Refusal
from facedown.worker.limits import one_line

LONGEST_NAME = 40


def checked_name(name: str) -> str:
    name = one_line(name, "name", LONGEST_NAME)
    if not disarm.skeleton_key(name):
        raise Refusal("BAD_REQUEST", "A player needs a name with something visible in it.")
    return name


def first_usable_name(*candidates: object) -> str:
    """Of those that a provider gives, which nobody can be asked to correct."""
    for candidate in candidates:
        with suppress(Refusal):
            if isinstance(candidate, str):
                return checked_name(
                    " ".join(candidate.encode(errors="replace").decode().split())[:LONGEST_NAME]
                )
    return "Player"
