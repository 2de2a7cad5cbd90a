"""What a seat is asked, and the one check of its answer."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from facedown.engine.choices import Choice, Move, Seat, Value, shown
from facedown.engine.errors import IllegalMove, UnreadableMove
from facedown.engine.notation import Lexicon, Reader, write

# A window or a reaction asks several seats at once. It may always be passed, and has a shorter clock.
PromptKind: TypeAlias = Literal["turn", "window", "reaction"]
TypedWords: TypeAlias = tuple[Lexicon, list[str]]


class Turn(NamedTuple):
    """The public part of a prompt. The id changes whenever the seat is asked afresh."""

    id: int
    kind: PromptKind = "turn"


@dataclass(slots=True)
class LegalMove(Move):
    """A move that has passed a prompt's check, with its values in the order of the options."""

    choice: Choice = field(kw_only=True, repr=False, compare=False)

    @property
    def text(self) -> str:
        return write(self.choice, self.values)


@dataclass(slots=True)
class Prompt:
    id: int
    seat: Seat
    kind: PromptKind
    choices: tuple[Choice, ...]
    default: Move

    def offers(self, verb: str) -> bool:
        return any(choice.verb == verb for choice in self.choices)

    def check(self, move: Move, typed: TypedWords | None = None) -> LegalMove:
        return match_choice(self.seat, self.choices, move, typed)


def match_choice(seat: Seat, choices: tuple[Choice, ...], move: Move, typed: TypedWords | None) -> LegalMove:
    """Fit a move to a choice. Its values come from `typed`, the words after the verb, if given.

    Of several choices with the verb, the one that fitted furthest gives the refusal.
    """
    furthest, refusal = -1, None
    for choice in choices:
        if choice.verb != move.verb:
            continue
        values: dict[str, Value] = {}
        try:
            if typed:
                _fill_from_words(choice, Reader(typed[0], choice, typed[1]), values)
            else:
                _fill_from_move(choice, move, values)
        except IllegalMove as fault:
            if len(values) > furthest:
                furthest, refusal = len(values), fault
        else:
            return LegalMove(move.verb, values, choice=choice)
    if refusal:
        raise refusal
    verbs = ", ".join(dict.fromkeys(choice.verb for choice in choices))
    raise IllegalMove(f"{seat} cannot {move.verb} now. On offer: {verbs}.")


def _fill_from_words(choice: Choice, reader: Reader, values: dict[str, Value]) -> None:
    for slot in choice.slots:
        values[slot.name] = slot.check(reader.read(slot), values)
    reader.finish()


def _fill_from_move(choice: Choice, move: Move, values: dict[str, Value]) -> None:
    for slot in choice.slots:
        values[slot.name] = slot.check(move.values.get(slot.name), values)
    for name in move.values:
        if name not in values:
            raise UnreadableMove(f"'{choice.verb}' has no slot named {shown(name)}.")
