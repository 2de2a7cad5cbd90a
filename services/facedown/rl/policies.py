"""A policy as a bot, for live tables and simulations."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsInt, TypeAlias

from facedown.bots import Situation
from facedown.engine import Move
from facedown.engine.game import seat_names
from facedown.engine.games import game_named
from facedown.rl.drafts import Draft
from facedown.rl.history import History
from facedown.rl.observations import Encode, Observation, Observer, hashed

Policy: TypeAlias = Callable[[Observation], SupportsInt]


@dataclass(frozen=True)
class PolicyBot:
    """Gives the policy what the environment with these `seats` and this `encode` would, step by step."""

    policy: Policy
    seats: int
    encode: Encode = hashed

    def __call__(self, situation: Situation) -> Move:
        listed = situation.view.get("seats")
        if isinstance(listed, list) and len(listed) != self.seats:
            raise ValueError(f"The policy is for {self.seats} seats, but the table has {len(listed)}.")
        observer = Observer(game_named(situation.game).lexicon, seat_names(self.seats))
        history = History(situation.seat)
        history.add(situation.happenings)
        known = self.encode(situation.seat, situation.view, history.told())
        draft = Draft(situation.prompt.choices)
        while draft.move is None:
            observer.take(draft, int(self.policy(observer.observe(known, draft))))
        return draft.move
