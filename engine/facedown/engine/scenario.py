"""Plays a scenario through the real engine, with no server."""

from typing import Any

from facedown.engine.choices import Move, Seat, shown
from facedown.engine.errors import BadSetup, IllegalMove, UnreadableMove
from facedown.engine.game import Result, Step
from facedown.engine.games import BUILT_IN
from facedown.engine.happenings import Happening
from facedown.engine.notation import is_seat, unknown
from facedown.engine.scenario_file import Scenario, read_scenario

MOST_MOVES = 200_000  # written and filled in, so that no `goto` runs for ever


class Replay:
    """A scenario's game, and all that has happened in it. Raises BadSetup if it cannot be dealt."""

    def __init__(self, scenario: Scenario) -> None:
        self.game = scenario.game_type(scenario.seats, scenario.options, scenario.generator, scenario.rules)
        self.happenings: list[Happening] = []
        self.results: list[Result] = []
        self._lines = 0
        self._moves = 0
        self._left = (0, 0)  # the hand and phase that the table was in before this one
        try:
            self._note(self.game.start(scenario.setup))
        except UnreadableMove as error:
            raise BadSetup(f"The set-up cannot be read: {error}") from None

    def play(self, *lines: str) -> None:
        """Play these lines, then pass any open reaction. IllegalMove gives the line's number and text."""
        for line in lines:
            self._lines += 1
            try:
                self._play_line(line)
            except IllegalMove as error:
                raise type(error)(f"Move {self._lines}, {shown(line, 200)}: {error}") from None
        self._pass_reactions()

    def position(self, viewer: Seat | None = None) -> dict[str, Any]:
        """The position as JSON, with all cards up or as one seat knows it."""
        progress = {"over": self.game.over, "waiting": [s for s in self.game.seats if s in self.game.waiting]}
        position = self.game.position()
        if viewer is None:
            return progress | position
        view = {key: None if value == "" else value for key, value in self.game.view(viewer).items()}
        if self.game.name in BUILT_IN:  # in another game, even the size of a hand may be a secret
            view["seats"] = [
                {**public, "hand": whole["hand"] if seat == viewer else ["?"] * len(whole["hand"])}
                for seat, public, whole in zip(
                    self.game.seats, view["seats"] or (), position["seats"], strict=True
                )
            ]
        return view | progress

    def _play_line(self, line: str) -> None:
        who, *words = self.game.lexicon.words(line) or [""]
        who, move = who.removesuffix(":"), " ".join(words)
        if who == "goto":
            self._pass_reactions()
            self._goto("-".join(words))
        elif who == "all":
            if move != "pass":
                raise UnreadableMove("All seats can only pass together. Write: all pass")
            for seat in list(self.game.waiting) or self.game.seats:
                self._apply(seat, move)
        elif who in self.game.seats:
            self._pass_reactions(unless=(who, move))
            self._apply(who, move)
        elif is_seat(who):
            raise IllegalMove(f"There is no {who}: the seats are p1 to {self.game.seats[-1]}.")
        else:
            raise UnreadableMove(f"A line begins with a seat such as p1, 'all' or 'goto', not {shown(who)}.")

    def _pass_reactions(self, unless: tuple[Seat, str] | None = None) -> None:
        while asked := [seat for seat, turn in self.game.waiting.items() if turn.kind == "reaction"]:
            if unless and unless[0] in asked and self._is_legal(*unless):
                return
            for seat in asked:
                self._apply(seat, self.game.prompt(seat).default)

    def _is_legal(self, seat: Seat, move: str) -> bool:
        try:
            self.game.check(seat, move)
        except IllegalMove:
            return False
        return True

    def _goto(self, place: str) -> None:
        game, goal = self.game, self._goal(place)
        while not game.over and (goal is None or self._now() < goal):
            seat = next(iter(game.waiting))
            self._apply(seat, game.prompt(seat).default)

    def _goal(self, place: str) -> tuple[int, int] | None:
        """The hand and phase at which a `goto` stops, or None for the end of the game."""
        hand = self.game.hand
        if place == "end":
            return None
        if place == "next":
            return hand + 1, 0
        if place not in self.game.phases:
            places = (*self.game.phases, "next", "end")
            raise UnreadableMove(
                f"{unknown(place, 'a place to go', places)} The places: {', '.join(places)}."
            )
        goal = self.game.phases.index(place)
        # A phase that the table has just jumped over is not looked for in the next hand.
        return hand + ((hand, goal) <= self._left), goal

    def _now(self) -> tuple[int, int]:
        game = self.game
        return game.hand, game.phases.index(game.phase) if game.phase in game.phases else 0

    def _apply(self, seat: Seat, move: Move | str) -> None:
        self._moves += 1
        if self._moves > MOST_MOVES:
            raise IllegalMove(f"A scenario plays at most {MOST_MOVES:,} moves, default moves included.")
        before = self._now()
        self._note(self.game.apply(seat, move))
        if self._now() != before:
            self._left = before

    def _note(self, step: Step) -> None:
        self.happenings += step.happenings
        if step.result is not None:
            self.results.append(step.result)


def play_scenario(file: bytes | str) -> Replay:
    """Read a scenario and play all its moves. Raises BadSetup or IllegalMove."""
    scenario = read_scenario(file)
    replay = Replay(scenario)
    replay.play(*scenario.moves)
    return replay
