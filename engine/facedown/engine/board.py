"""A view as piles and counters, which any client can draw without knowing the game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from facedown.engine.choices import Seat
from facedown.engine.labels import spelled_out


class Pile(NamedTuple):
    """Cards face up, and a number of others face down. With no seat, it lies in the middle."""

    label: str
    cards: Sequence[str] = ()
    face_down: int = 0
    seat: Seat = ""


class Counter(NamedTuple):
    """A number or a few words. With no seat, it stands in the middle; with no value, its label is a mark."""

    label: str
    value: int | str = ""
    seat: Seat = ""


Board: TypeAlias = Sequence[Pile | Counter]


def board_of_view(view: Mapping[str, Any], seats: Sequence[Seat], viewer: Seat | None) -> Board:
    """Lists of words become piles, and all else counters.

    A seat gets its item of the list `seats`, and its value in any mapping by seat. The viewer gets `hand`.
    """
    board: list[Pile | Counter] = []
    for name, value in view.items():
        if name == "seats" and (own := facts_by_seat(value, seats)):
            for seat, facts in own.items():
                board += (item for key in facts if key != "seat" for item in _items(key, facts[key], seat))
        elif isinstance(value, Mapping) and value and all(key in seats for key in value):
            board += (item for seat, each in value.items() for item in _items(name, each, seat))
        else:
            board += _items(name, value, viewer if viewer and name == "hand" else "")
    return board


def facts_by_seat(value: Any, seats: Sequence[Seat]) -> dict[Seat, Mapping[str, Any]]:
    """A view's `seats`, if that is a list with a mapping for each seat. Otherwise nothing."""
    if not isinstance(value, list | tuple) or not all(isinstance(each, Mapping) for each in value):
        return {}
    own = {str(each.get("seat", seat)): each for seat, each in zip(seats, value, strict=False)}
    return own if len(own) == len(value) and all(seat in seats for seat in own) else {}


def _items(name: str, value: Any, seat: Seat) -> Iterator[Pile | Counter]:
    label = spelled_out(name)
    if value is True:
        yield Counter(label, "", seat)
    elif isinstance(value, list | tuple) and value and all(type(each) in (str, int) for each in value):
        yield Pile(label, [str(each) for each in value], seat=seat)
    elif value or type(value) in (int, float):
        yield Counter(label, in_words(value), seat)


def in_words(value: object) -> str:
    """Any plain data, on one line."""
    if isinstance(value, Mapping):
        return ", ".join(f"{str(key).replace('_', ' ')} {in_words(each)}" for key, each in value.items())
    if isinstance(value, list | tuple):
        is_flat = not any(isinstance(each, Mapping | list | tuple) for each in value)
        return (" " if is_flat else "; ").join(map(in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None or value == "" else str(value)
