"""A PettingZoo AEC environment for any game."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from facedown.engine import Generator, Place, Seat, Step
from facedown.engine.game import seat_names
from facedown.engine.games import AnyGame, game_named
from facedown.engine.happenings import seen_by
from facedown.rl.drafts import Draft
from facedown.rl.history import History
from facedown.rl.observations import LIMIT, Encode, Observation, Observer, Vector, hashed

MOST_MOVES = 20_000


def env(game: str, seats: int | None = None, **settings: Any) -> AECEnv:
    """An `Environment` that refuses calls out of order, such as `step` before `reset`."""
    return OrderEnforcingWrapper(Environment(game, seats, **settings))


class Environment(AECEnv):  # type: ignore[misc]
    """`player_0` has the seat p1. Raises BadSetup for a game, seats or options that cannot be."""

    def __init__(
        self,
        game: str,
        seats: int | None = None,
        *,
        options: Mapping[str, Any] | None = None,
        preset: str = "",
        encode: Encode = hashed,
        most_moves: int = MOST_MOVES,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.metadata = {"name": f"facedown_{game}_v0", "render_modes": ["ansi"], "is_parallelizable": False}
        if render_mode not in (None, "ansi"):
            raise ValueError(f"The only render mode is 'ansi', not {render_mode!r}.")
        if most_moves < 1:
            raise ValueError(f"most_moves must be 1 or more, not {most_moves}.")
        self.render_mode, self._encode, self._most_moves = render_mode, encode, most_moves
        self._game_type = game_named(game)
        self._options = self._game_type.read_options(options or {}, preset)
        self._count = self._game_type.seat_counts[0] if seats is None else seats
        self._game_type.check_table(self._count, self._options)
        self._seats = {f"player_{number}": seat for number, seat in enumerate(seat_names(self._count))}
        self._agents = {seat: agent for agent, seat in self._seats.items()}
        self.possible_agents = list(self._seats)
        self._observer = Observer(self._game_type.lexicon, list(self._agents))
        self.action_names = self._observer.names
        self._random = Random()
        self._deal()
        shape = self.observe(self.agent_selection)["observation"].shape
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LIMIT, LIMIT, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed decides this game and all that follow it. `options` is not used."""
        if seed is not None:
            self._random = Random(int(seed))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._deal()

    def observe(self, agent: str) -> Observation:
        seat = self._seats[agent]
        if seat not in self._known:
            self._known[seat] = self._encode(seat, self.game.view(seat), self._histories[seat].told())
        return self._observer.observe(
            self._known[seat], self._draft if agent == self.agent_selection else None
        )

    def step(self, action: Any) -> None:
        """Raises ValueError, and changes nothing, for an action that is masked."""
        if self._draft is None:
            self._was_dead_step(action)
            return
        self._observer.take(self._draft, action)
        if self._draft.move:
            self.moves += 1
            self._note(self.game.apply(self._seats[self.agent_selection], self._draft.move))

    def render(self) -> str | None:
        """What a spectator was told of the last move."""
        told = seen_by(None, self._last.happenings)
        return "\n".join(each.text for each in told) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing to release."""

    def _deal(self) -> None:
        generator = Generator(self._random.randbytes(32))
        self.game: AnyGame = self._game_type(self._count, self._options, generator)
        self._race = Random(generator.seed)  # who answers first when several seats are asked
        self._histories = {seat: History(seat) for seat in self.game.seats}
        self.moves = 0  # whole moves, not steps
        self._note(self.game.start())

    def _note(self, step: Step) -> None:
        self._last = step
        for history in self._histories.values():
            history.add(step.happenings)
        self._known: dict[Seat, Vector] = {}
        self._draft: Draft | None = None
        if self.game.over:
            places = self.game.final_places(step.result or {})
            self.rewards = {self._agents[each.seat]: _reward(each, places) for each in places}
            self.infos = {
                self._agents[seat]: {"place": place, "score": score} for seat, place, score in places
            }
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self.moves >= self._most_moves:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            seat = self._race.choice(list(self.game.waiting))
            self.agent_selection = self._agents[seat]
            self._draft = Draft(self.game.prompt(seat).choices)


def _reward(own: Place, places: Sequence[Place]) -> float:
    """The share of rivals that the seat beat, less the share that beat it."""
    lead = sum((other.place > own.place) - (other.place < own.place) for other in places)
    return lead / max(1, len(places) - 1)
