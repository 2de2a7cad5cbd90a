"""The phases of a hand, and the six steps by which powers and Edicts are timed."""

from typing import NamedTuple

STEP = {
    "opening": 1,
    "bet1": 2,
    "interval": 3,
    "draw": 3,
    "bet2": 4,
    "last-call": 4,
    "show": 5,
    "showdown": 5,
    "closing": 6,
}

OVER = "over"


class When(NamedTuple):
    """The phases in which a power or an Edict works. `text` reads well after "in"."""

    text: str
    phases: frozenset[str]


def steps(first: int, last: int | None = None) -> When:
    text = f"steps {first} to {last}" if last else f"step {first}"
    return When(text, frozenset(phase for phase, step in STEP.items() if first <= step <= (last or first)))


def during(*phases: str) -> When:
    return When(" or ".join(phases), frozenset(phases))


OWN_DRAW = When("its own draw", frozenset({"draw"}))
