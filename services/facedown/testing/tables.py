"""The tables at which a game is checked."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from facedown.engine import BadSetup
from facedown.engine.games import AnyGame


@dataclass(frozen=True)
class Table:
    seats: int
    options: Mapping[str, Any] = field(default_factory=dict)
    preset: str = ""


def tables_for(game: type[AnyGame]) -> list[Table]:
    """The fewest seats, the most and a few; and with a few, each preset and each setting of each switch."""
    counts = game.seat_counts
    few = counts[min(1, len(counts) - 1)]
    wanted = [Table(seats) for seats in sorted({counts[0], few, counts[-1]})]
    wanted += [Table(few, preset=preset) for preset in game.presets]
    wanted += [Table(few, options) for options in _switches(game)]
    allowed = []
    for table in wanted:
        with suppress(BadSetup):
            game.check_table(table.seats, game.read_options(table.options, table.preset))
            allowed.append(table)
    return allowed


def _switches(game: type[AnyGame]) -> Iterator[dict[str, Any]]:
    for name, option in game.options_type.model_fields.items():
        kind = option.annotation
        values = (False, True) if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()
        yield from ({name: value} for value in values if value != option.default)
