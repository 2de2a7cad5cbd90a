"""How the rules wait for a move: they are Python generators, which yield an Ask and are sent an Answer."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from facedown.engine.choices import Choice, Move
from facedown.engine.cosmic.player import Player
from facedown.engine.prompts import LegalMove, PromptKind

T = TypeVar("T")
Offer: TypeAlias = tuple[tuple[Choice, ...], Move]  # the choices, and the default move

PASS = Choice("pass")


@dataclass(slots=True, eq=False)
class Ask:
    """Seats that are asked at once. Who they are must depend on public facts only.

    Yielding the same Ask again, less the seat that answered, leaves the others' prompts standing.
    """

    what: Literal["window", "reaction", "bet", "draw", "show", "discard", "give", "levy"]
    players: list[Player]
    offer: Callable[[Player], Offer]
    rule: str  # explains the refusal of a move that is not on offer

    @property
    def kind(self) -> PromptKind:
        return self.what if self.what == "window" or self.what == "reaction" else "turn"


class Answer(NamedTuple):
    player: Player
    move: LegalMove


Flow: TypeAlias = Generator[Ask, Answer, T]


def or_pass(choices: list[Choice]) -> Offer:
    return (PASS, *choices), Move("pass")


def first_answer(ask: Ask) -> Flow[Answer | None]:
    """The first move that is not a pass, or None once all have passed."""
    while ask.players:
        answer = yield ask
        if answer.move.verb != "pass":
            return answer
        ask.players.remove(answer.player)
    return None
