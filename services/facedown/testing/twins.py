"""Two games that differ only in cards hidden from one viewer, and must tell it the same."""

from dataclasses import dataclass
from itertools import zip_longest

from facedown.engine import Happening, IllegalMove, LegalMove, Move, Pick, Seat, Step
from facedown.engine.games import AnyGame
from facedown.engine.happenings import seen_by
from facedown.engine.sampling import fill
from facedown.testing.differences import difference
from facedown.testing.playouts import GameFault, Playout, require
from facedown.testing.probes import answer

SHOWN_BY = "shown by "  # in a tally, before the way in which a viewer learned of a hidden card


@dataclass
class Twins:
    """The game of `run`, and its twin."""

    run: Playout
    twin: AnyGame
    viewer: Seat | None

    def __post_init__(self) -> None:
        self._made_after = len(self.run.lines)
        self._positions = self.run.game.position(), self.twin.position()

    @property
    def differ(self) -> bool:
        return self._positions[0] != self._positions[1]

    def compare(self) -> None:
        game, twin, viewer = self.run.game, self.twin, self.viewer
        self._require_same("view", game.view(viewer), twin.view(viewer))
        self._require_same("waiting seats", list(game.waiting.items()), list(twin.waiting.items()))
        if viewer in game.waiting:
            self._require_same("prompt", game.prompt(viewer), twin.prompt(viewer))
        for _ in range(3 if viewer else 0):
            assert viewer
            wild = self.run.wild_move(viewer)
            self._require_same(f"refusal of {wild!r}", answer(game, viewer, wild), answer(twin, viewer, wild))

    def play(self, seat: Seat, move: LegalMove) -> bool:
        """Play the move in both. False if they have parted: the twin lacks the move, or a card was shown."""
        twin_move = self._in_twin(seat, move)
        step = self.run.play(seat, move)
        return twin_move is not None and self.compare_steps(step, self.twin.play(seat, twin_move))

    def compare_deals(self, step: Step, twin_step: Step) -> bool:
        """Unless the game lists it among its reveals, a deal shows nobody another seat's cards."""
        if self.run.game_type.reveals is None:
            self.compare()
        return self.compare_steps(step, twin_step)

    def compare_steps(self, step: Step, twin_step: Step) -> bool:
        """False if the rules have shown the viewer a hidden card."""
        reveals = self.run.game_type.reveals
        for each in step.happenings:
            if reveals and reveals.get(each.kind) == "private":
                fault = f"A private happening is not for its `seat` alone: {each.text}"
                require(each.audience == (each.seat,), fault)
        told = seen_by(self.viewer, step.happenings), seen_by(self.viewer, twin_step.happenings)
        parting = next((pair for pair in zip_longest(*told) if pair[0] != pair[1]), ())
        kinds = [each.kind for each in parting if each]
        if _show_the_same_cards(*parting):
            ways = []
        elif reveals is None:
            ways = self._likely_reveals(kinds, ends_hand=step.result is not None)
        else:
            ways = [kind for kind in kinds if kind in reveals]
        if ways:
            self.run.tally[SHOWN_BY + ways[0]] += 1
            return False
        self._require_same("happenings", *told)
        self._require_same("result", step.result, twin_step.result)
        self.compare()
        return True

    def _likely_reveals(self, kinds: list[str], ends_hand: bool) -> list[str]:
        """For a game that does not list its reveals. A slip seldom reaches both a happening and the view."""
        game, twin, viewer = self.run.game, self.twin, self.viewer
        if game.view(viewer) == twin.view(viewer) and not (ends_hand and kinds):
            return []
        if ends_hand:
            return ["the end of a hand"]
        if viewer and hands_of(game)[game.seats.index(viewer)] != hands_of(twin)[game.seats.index(viewer)]:
            return ["a new card in its own hand"]
        return kinds

    def _in_twin(self, seat: Seat, move: LegalMove) -> LegalMove | None:
        """The same move or, if the seat holds other cards there, the same but for its cards."""
        try:
            return self.twin.check(seat, Move(move.verb, move.values))
        except IllegalMove:
            cards = [slot.name for slot in move.choice.slots if isinstance(slot, Pick) and slot.of == "card"]
        choices = [choice for choice in self.twin.prompt(seat).choices if choice.verb == move.verb]
        for choice in choices * 20:
            other = fill(choice, self.run.random.randrange)
            if all(len(other.many(name)) == len(move.many(name)) for name in cards):
                values = {**move.values, **{name: other.many(name) for name in cards}}
                try:
                    return self.twin.check(seat, Move(move.verb, values))
                except IllegalMove:
                    continue
        return None

    def _require_same(self, what: str, one: object, other: object) -> None:
        if one != other:
            who = self.viewer or "a spectator"
            when = f"After move {self._made_after}" if self._made_after else "At the deal"
            hands = [" / ".join(_hands(position)) for position in self._positions]
            raise GameFault(
                f"A leak to {who}, in the {what}.\n{difference(one, other)}\n"
                f"{when}, a twin table got other cards where {who} cannot see them.\n"
                + (
                    f"Hands here: {hands[0]}\nIn the twin: {hands[1]}"
                    if hands[0] != hands[1]
                    else difference(*self._positions)
                )
            )


def _show_the_same_cards(one: Happening | None = None, other: Happening | None = None) -> bool:
    """If they do, the cards shown do not explain why they differ."""
    if one is None or other is None or not one.cards:
        return False
    return (one.kind, one.seat, one.cards) == (other.kind, other.seat, other.cards)


def hands_of(game: AnyGame) -> list[str]:
    """As `Setup.hands` lists them."""
    return _hands(game.position())


def _hands(position: dict[str, list[dict[str, list[object]]]]) -> list[str]:
    return [" ".join(map(str, seat["hand"])) for seat in position["seats"]]
