"""What every game does: start, prompt, apply a move, and show each viewer what it may know."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar, cast

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from facedown.engine.board import Board, board_of_view, in_words
from facedown.engine.choices import Choice, Move, Seat, shown
from facedown.engine.errors import BadSetup, IllegalMove, NotPrompted
from facedown.engine.generator import Dice, Generator
from facedown.engine.happenings import Happening, Reveals
from facedown.engine.labels import Label, spelled_out
from facedown.engine.notation import Lexicon, unknown
from facedown.engine.outcome import Place, ranked
from facedown.engine.prompts import LegalMove, Prompt, Turn, match_choice

View: TypeAlias = Mapping[str, Any]  # plain data, shaped like the game's view in the API
Result: TypeAlias = dict[str, JsonValue]  # how a hand ended: public, and stored in the log


class Options(BaseModel):
    """A game's options. Each has a default and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Setup(BaseModel):
    """A scenario's position. Whatever it leaves open is dealt from the generator."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    hands: list[str] = []


class Preset(NamedTuple):
    description: str
    options: Mapping[str, JsonValue]


class Term(NamedTuple):
    """A named rule that a client may show, such as a power."""

    name: str
    kind: str
    title: str
    rule: str


@dataclass(slots=True)
class Step:
    """What one move brought about. `result` is set if it ended a hand."""

    happenings: list[Happening]
    result: Result | None = None


OptionsT = TypeVar("OptionsT", bound=Options)
SetupT = TypeVar("SetupT", bound=Setup)
ModelT = TypeVar("ModelT", bound=BaseModel)


class Game(ABC, Generic[OptionsT, SetupT]):
    """One game in play. It can be pickled or deep-copied between any two moves.

    A view, a position and a step belong to the caller, so they share no list or dict with the game.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    seat_counts: ClassVar[range]
    latest_rules: ClassVar[int] = 1
    lexicon: ClassVar[Lexicon]
    phases: ClassVar[tuple[str, ...]] = ()
    presets: ClassVar[Mapping[str, Preset]] = {}
    glossary: ClassVar[tuple[Term, ...]] = ()
    options_type: ClassVar[type[Options]]
    setup_type: ClassVar[type[Setup]]
    verb_labels: ClassVar[Mapping[str, Label]] = {}
    slot_labels: ClassVar[Mapping[str, Label]] = {}  # by "verb slot", or by a slot's name for every verb
    reveals: ClassVar[Reveals | None] = None  # without it, `check-game` has to guess
    bots_path: ClassVar[str] = ""  # "module:NAME" of a mapping from names to bots, the default first
    ledger_key: ClassVar[str] = ""  # the key of the public view that `describe_result` tells in words

    def __init__(self, seats: int, options: OptionsT, generator: Generator, rules: int | None = None) -> None:
        self.check_table(seats, options)
        self.seats = seat_names(seats)
        self.options = options
        self.generator = generator
        self.rules = rules or self.rules_for(options)  # the version: older tables keep older behaviour
        self.hand = 1  # the number of the hand in play; a game with one deal has one hand
        self.phase = ""
        self.waiting: dict[Seat, Turn] = {}
        self._prompts: dict[Seat, Prompt] = {}

    @classmethod
    def read_options(cls, given: Mapping[str, object], preset: str = "") -> OptionsT:
        """The defaults, overridden by the preset, overridden by what is given."""
        if preset and preset not in cls.presets:
            known = ", ".join(cls.presets) or "none"
            raise BadSetup(f"{cls.title} has no preset {shown(preset)}. Its presets: {known}.")
        base = cls.presets[preset].options if preset else {}
        return cast(OptionsT, validated(cls.options_type, {**base, **given}, "option"))

    @classmethod
    def rules_for(cls, options: OptionsT) -> int:
        """The version of the rules that a new table gets. The lower it is, the more releases can read it."""
        return cls.latest_rules

    @classmethod
    def check_table(cls, seats: int, options: OptionsT) -> None:
        """Raise BadSetup unless this many seats can play with these options."""
        if seats not in cls.seat_counts:
            raise BadSetup(
                f"{cls.title} takes {cls.seat_counts[0]} to {cls.seat_counts[-1]} seats, not {seats}."
            )

    @property
    def over(self) -> bool:
        """Once it has started, a game waits for some seat until it is over."""
        return not self.waiting

    def prompt(self, seat: Seat) -> Prompt:
        turn = self.waiting.get(seat)
        if turn is None:
            if self.over:
                raise NotPrompted("The game is over.")
            raise NotPrompted(f"It is not the turn of {seat}: the table waits for {', '.join(self.waiting)}.")
        prompt = self._prompts.get(seat)
        if prompt is None or prompt.id != turn.id:
            prompt = self._prompts[seat] = Prompt(turn.id, seat, turn.kind, *self._offer(seat))
        return prompt

    def check(self, seat: Seat, move: Move | str) -> LegalMove:
        """The move as it would be played, or IllegalMove. Changes nothing."""
        typed = None
        if isinstance(move, str):
            verb, words = self.lexicon.verb(move)
            move, typed = Move(verb), (self.lexicon, words)
        elif move.verb not in self.lexicon.verbs:
            raise unknown(move.verb, "a move of this game", self.lexicon.verbs)
        turn, known = self.waiting.get(seat), self._prompts.get(seat)
        is_new = turn and (known is None or known.id != turn.id)
        choices = self._choices(seat) if is_new else self.prompt(seat).choices
        try:
            return match_choice(seat, choices, move, typed)
        except IllegalMove:
            if not self.prompt(seat).offers(move.verb) and (rule := self._why_not(seat, move.verb)):
                raise IllegalMove(rule) from None
            raise

    def check_line(self, seat: Seat, text: str) -> LegalMove:
        """The same as `check`. Kept for programs written against version 1."""
        return self.check(seat, text)

    def apply(self, seat: Seat, move: Move | str) -> Step:
        """Check a move and play it. A refused move changes nothing."""
        return self.play(seat, self.check(seat, move))

    def view(self, viewer: Seat | None) -> View:
        """All that one seat may know, or a spectator if `viewer` is None."""
        return {**self.public_view(), **self.private_view(viewer)} if viewer else self.public_view()

    def view_stamp(self) -> object | None:
        """An object that is replaced whenever any view changes. With one, a host builds fewer views."""
        return None

    def final_places(self, result: Result) -> list[Place]:
        """A place for each seat, once the game is over. `result` is that of the last step.

        By default its `winners` come first and its `loser` last.
        """
        winners = result.get("winners")
        winners = winners if isinstance(winners, list) else []
        return ranked({seat: (seat in winners) - (seat == result.get("loser")) for seat in self.seats})

    @classmethod
    def describe_board(cls, view: View, seats: tuple[Seat, ...], viewer: Seat | None) -> Board:
        """What clients draw. It is given only the view, so it cannot show more than that."""
        return board_of_view(view, seats, viewer)

    def describe_result(self, result: Result) -> list[str]:
        """The ledger of the hand that has just ended with this result, as lines that everyone may read."""
        facts = {key: value for key, value in result.items() if key not in ("loser", "winners")}
        return [f"{spelled_out(key)}: {in_words(value)}." for key, value in facts.items()]

    def scenario_keys(self) -> dict[str, Any]:
        """Asked as a hand begins: the keys of a scenario that, with this generator, begins it again.

        The default fits a first hand. Without more, a later hand's scenario starts from the first.
        """
        return {
            "seats": len(self.seats),
            "options": self.options.model_dump(mode="json", exclude_defaults=True),
        }

    def role_of(self, seat: Seat) -> str | None:
        """What the deal has openly made of a seat, such as its power. Simulations compare the roles."""
        return None

    def redeal_unseen(self, viewer: Seat | None, dice: Dice) -> bool:
        """Deal afresh, in place, all that is hidden from the viewer. False if the game cannot."""
        return False

    def twin_for(self, viewer: Seat | None, dice: Dice) -> Self | None:
        """A copy that the viewer should not be able to tell from this game. Play it, but do not copy it."""
        twin = deepcopy(self)
        if not twin.redeal_unseen(viewer, dice):
            return None
        twin._prompts.clear()
        return twin

    @classmethod
    def label_of(cls, verb: str, slot: str = "") -> Label:
        """Of a choice, or of one of its slots. A verb that ends in a term of the glossary has its label."""
        if slot:
            return (
                cls.slot_labels.get(f"{verb} {slot}") or cls.slot_labels.get(slot) or Label(spelled_out(slot))
            )
        terms = (Label(term.title, term.rule) for term in cls.glossary if term.name == verb.split()[-1])
        return cls.verb_labels.get(verb) or next(terms, Label(spelled_out(verb)))

    @abstractmethod
    def start(self, setup: SetupT | None = None) -> Step:
        """Deal, and prompt the first seats. Only scenarios pass a set-up."""

    @abstractmethod
    def play(self, seat: Seat, move: LegalMove) -> Step:
        """Carry out what `check` has just returned. It refuses nothing."""

    @abstractmethod
    def public_view(self) -> View:
        """What everyone may know."""

    @abstractmethod
    def private_view(self, seat: Seat) -> View:
        """What this seat knows besides. No key is also in the public view."""

    @abstractmethod
    def position(self) -> dict[str, Any]:
        """The position with all cards up, as JSON: `seats`, each with its `hand`, and the game's own keys."""

    @abstractmethod
    def _offer(self, seat: Seat) -> tuple[tuple[Choice, ...], Move]:
        """The choices and the default move of a waiting seat. They hold for as long as its Turn does."""

    def _choices(self, seat: Seat) -> tuple[Choice, ...]:
        """The choices of `_offer`. Override it if they are quicker to build without the default move."""
        return self.prompt(seat).choices

    def _why_not(self, seat: Seat, verb: str) -> str | None:
        """The rule that keeps this verb from being on offer."""
        return None


def seat_names(count: int) -> tuple[Seat, ...]:
    return tuple(f"p{number}" for number in range(1, count + 1))


def validated(model: type[ModelT], given: Mapping[str, object], what: str) -> ModelT:
    """Build a model, or raise BadSetup with a sentence for each key that is wrong."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:5]:
            key = ".".join(map(str, fault["loc"]))
            message = fault["msg"].removeprefix("Value error, ").rstrip(".")
            if fault["type"] == "extra_forbidden":
                faults.append(str(unknown(key, f"a known {what}", model.model_fields)))
            else:
                faults.append(f"The {what} {shown(key)} is wrong: {message}." if key else f"{message}.")
        raise BadSetup(" ".join(faults)) from None
