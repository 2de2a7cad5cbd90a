"""What a seat knows, as arrays. The environment and a policy at a live table both make them here."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from facedown.engine import Happening, Lexicon, Seat, View
from facedown.rl.drafts import Draft, tokens_of
from facedown.rl.features import Features, Path, features_of

Observation: TypeAlias = dict[str, NDArray[Any]]  # "observation" and "action_mask"
Vector: TypeAlias = NDArray[np.float32]
Encode: TypeAlias = Callable[[Seat, View, Sequence[Happening]], Vector]

WIDTH = 2048
HISTORY = 8  # happenings
LIMIT = float(np.finfo(np.float32).max)
DRAFT_WIDTH = 32  # for the name of the slot that is being filled


def hashed(seat: Seat, view: View, happenings: Sequence[Happening]) -> Vector:
    """The default encoding: the seat, its view and its last happenings, each feature at its name's hash."""
    vector = np.zeros(WIDTH, np.float32)
    sums = {_column(("seat", seat), WIDTH): 1.0}
    parts = [_columns(features_of(view, ("view",)))]
    parts += [_told(each[:1] + each[2:-1], age) for age, each in enumerate(happenings[: -HISTORY - 1 : -1])]
    for part in parts:
        for column, value in part:
            sums[column] = sums.get(column, 0) + value
    vector[list(sums)] = list(sums.values())
    return vector


@lru_cache(1 << 14)
def _told(facts: tuple[Any, ...], age: int) -> list[tuple[int, float]]:
    """A happening without its text and audience. A client is not told the audience."""
    names = ("kind", "seat", "target", "cards", "amount", "word")
    return _columns(features_of(dict(zip(names, facts, strict=True)), ("told", age)))


def _columns(features: Features) -> list[tuple[int, float]]:
    return [(_column(path, WIDTH), value) for path, value in features.items()]


@lru_cache(1 << 16)
def _column(path: Path, width: int) -> int:
    """The same in every process, unlike `hash`. Trained policies depend on it."""
    name = "\0".join(map(str, path))
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) % width


class Observer:
    """For one game and number of seats. An action is a place in `tokens`."""

    def __init__(self, lexicon: Lexicon, seats: Sequence[Seat]) -> None:
        self.tokens = tokens_of(lexicon, seats)
        self.names = [" ".join(token) for token in self.tokens]
        self._actions: Mapping[tuple[str, str], int] = {token: n for n, token in enumerate(self.tokens)}

    def observe(self, known: Vector, draft: Draft | None) -> Observation:
        """`known`, then the draft: the slot being filled, and its tokens, each worth half of the next."""
        mask = np.zeros(len(self.tokens), np.int8)
        vector = np.zeros(len(known) + DRAFT_WIDTH + len(self.tokens), np.float32)
        vector[: len(known)] = known
        if draft:
            mask[[self._actions[token] for token in draft.allowed]] = 1
            vector[len(known) + _column((draft.slot,), DRAFT_WIDTH)] = 1
            for age, token in enumerate(reversed(draft.taken)):
                vector[len(known) + DRAFT_WIDTH + self._actions[token]] += 0.5**age
        return {"observation": vector, "action_mask": mask}

    def take(self, draft: Draft, action: Any) -> None:
        """Raises ValueError, and changes nothing, for an action that the mask does not allow."""
        allowed = [self._actions[token] for token in draft.allowed]
        if action not in allowed:
            named = ", ".join(f"{n} ({self.names[n]})" for n in allowed)
            raise ValueError(f"The action {action!r} is masked. Allowed now: {named}.")
        draft.take(self.tokens[int(action)])
