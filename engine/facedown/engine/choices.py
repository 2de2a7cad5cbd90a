"""Choices as data: a verb and typed slots. One description drives checks, notation, bots and controls."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, cast

from facedown.engine.errors import IllegalMove, UnreadableMove

Seat: TypeAlias = str  # "p1", "p2", ...
Value: TypeAlias = tuple[str, ...] | int | Mapping[Seat, int]  # of a Pick, a Range, a Split
Values: TypeAlias = Mapping[str, Value]


@dataclass(slots=True)
class Pick:
    """From `least` to `most` of `options`, each as often as it is listed.

    `within` names an earlier Pick whose size also bounds this one.
    """

    name: str
    of: Literal["seat", "card", "word"]
    options: tuple[str, ...]
    least: int = 1
    most: int = 1
    within: str = ""
    prefix: str = ""
    rule: str = ""

    def bound(self, earlier: Values) -> int:
        """The most that may be picked, given the slots before this one."""
        if not self.within:
            return self.most
        return min(self.most, len(cast("tuple[str, ...]", earlier[self.within])))

    def check(self, value: Value | None, earlier: Values) -> tuple[str, ...]:
        picks = () if value is None else value
        if not isinstance(picks, tuple):
            raise UnreadableMove(f"The {self.name} must be picked from {_listed(self.options)}.")
        most = self.bound(earlier)
        if not self.least <= len(picks) <= most:
            count = _span(self.least, most)
            raise _refusal(
                self, f"Name {count} {self.of}{'s' * (most != 1)} for '{self.name}', not {len(picks)}"
            )
        if len(picks) == 1 and picks[0] in self.options:
            return picks
        for pick, times in Counter(picks).items():
            if not (copies := self.options.count(pick)):
                raise _refusal(self, f"{shown(pick)} is not among {_listed(self.options)}")
            if times > copies:
                raise _refusal(self, f"{pick} is named {times} times, but can be named only {copies}")
        return tuple(sorted(picks, key=self.options.index))


@dataclass(slots=True)
class Range:
    """A whole number from `least` to `most`."""

    name: str
    least: int
    most: int
    prefix: str = ""
    rule: str = ""

    def check(self, value: Value | None, earlier: Values) -> int:
        if not isinstance(value, int) or isinstance(value, bool):
            raise UnreadableMove(f"The {self.name} must be a number: {_span(self.least, self.most)}.")
        if not self.least <= value <= self.most:
            raise _refusal(self, f"The {self.name} must be {_span(self.least, self.most)}, not {value}")
        return value


@dataclass(slots=True)
class Split:
    """Exactly `total`, shared among the seats of `caps`, each up to its cap."""

    name: str
    total: int
    caps: Mapping[Seat, int]
    prefix: str = ""
    rule: str = ""

    def check(self, value: Value | None, earlier: Values) -> dict[Seat, int]:
        if not isinstance(value, Mapping):
            raise UnreadableMove(f"The {self.name} must name seats, each with an amount.")
        for seat, share in value.items():
            if seat not in self.caps:
                raise _refusal(self, f"{shown(seat)} is not among {_listed(tuple(self.caps))}")
            if not 0 <= share <= self.caps[seat]:
                raise _refusal(self, f"The share of {seat} must be {_span(0, self.caps[seat])}, not {share}")
        if (total := sum(value.values())) != self.total:
            raise _refusal(self, f"The shares must add up to {self.total}, not {total}")
        return {seat: value[seat] for seat in self.caps if value.get(seat)}


# In every slot, `prefix` is a word written before the value, and `rule` opens the text of a refusal.
Slot: TypeAlias = Pick | Range | Split


@dataclass(slots=True)
class Choice:
    """One kind of move on offer. Any way of filling its slots is legal. Choices may share a verb."""

    verb: str
    slots: tuple[Slot, ...] = ()


@dataclass(slots=True)
class Move:
    """A verb, and a value for each slot by name."""

    verb: str
    values: Values = field(default_factory=dict)

    def one(self, name: str) -> str:
        return self.many(name)[0]

    def many(self, name: str) -> tuple[str, ...]:
        return cast("tuple[str, ...]", self.values.get(name, ()))

    def amount(self, name: str = "amount") -> int:
        return cast(int, self.values[name])

    def shares(self, name: str) -> Mapping[Seat, int]:
        return cast("Mapping[Seat, int]", self.values[name])


def shown(word: str, longest: int = 40) -> str:
    """A player's word, safe to quote: short, with control characters escaped."""
    return repr(word if len(word) <= longest else word[:longest] + "...")


def _refusal(slot: Slot, fault: str) -> IllegalMove:
    return IllegalMove(f"{slot.rule}. {fault}." if slot.rule else f"{fault}.")


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"from {least} to {most}"


def _listed(options: tuple[str, ...]) -> str:
    return " ".join(dict.fromkeys(options)) or "nothing"
