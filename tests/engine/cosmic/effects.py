"""Counts the times that each power and Edict really changed something, without taking its word for it."""

import inspect
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from facedown.engine.cosmic import views
from facedown.engine.cosmic.hooks import Hooks
from facedown.engine.cosmic.unit_base import UnitBase
from facedown.engine.cosmic.units import Edict, Power, Unit

# These are judged by the state before and after; any other hook, by how its answer differs from the default.
ACTS = {"resolve", "before_draw", "after_payout", "after_settlement", "before_carrying", "after_hand"}
HOOKS = ACTS | {name for name in vars(Hooks) if not name.startswith("_")}


def _subclasses(base: type) -> list[type]:
    return [each for child in base.__subclasses__() for each in (child, *_subclasses(child))]


OVERRIDES = {
    f"{kind.__name__}.{hook}": (kind, hook)
    for kind in _subclasses(Hooks)
    if kind not in (UnitBase, Unit, Power, Edict)
    for hook in HOOKS & vars(kind).keys()
}


def _state(hand) -> tuple:
    return (
        views.position(hand),
        [(len(each.sights), each.keeps_hidden, each.keeps_shown, each.claims) for each in hand.players],
        [play.cancelled for play in hand.pending],
        (hand.sanity, hand.decree, sum(each.kind == "answered" for each in hand.story)),
    )


def _watched(key: str, counts: Counter):
    kind, hook = OVERRIDES[key]
    original = getattr(kind, hook)

    def answering(self, *arguments):
        answer = original(self, *arguments)
        counts[key] += answer != getattr(Hooks, hook)(self, *arguments)
        return answer

    def acting(self, hand, *arguments):
        before = _state(hand)
        original(self, hand, *arguments)
        counts[key] += _state(hand) != before

    def asking(self, hand, *arguments):
        before = _state(hand)
        yield from original(self, hand, *arguments)
        counts[key] += _state(hand) != before

    return answering if hook not in ACTS else asking if inspect.isgeneratorfunction(original) else acting


@contextmanager
def counting_effects() -> Iterator[Counter]:
    """A count for every effect and hook that a unit, or a mark that it leaves, defines."""
    counts = Counter(dict.fromkeys(sorted(OVERRIDES), 0))
    with ExitStack() as stack:
        for key, (kind, hook) in OVERRIDES.items():
            stack.enter_context(patch.object(kind, hook, _watched(key, counts)))
        yield counts
