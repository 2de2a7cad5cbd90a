"""A tournament's rounds and their tables: all that the standings and the next draw depend on."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

Stage: TypeAlias = Literal["drawn", "open", "missed", "abandoned", "scored"]


@dataclass(frozen=True)
class Pairing:
    """The players of one table, and what became of it."""

    players: tuple[str, ...]
    stage: Stage = "drawn"
    places: Mapping[str, int] = field(default_factory=dict)
    voided: bool = False
    walkovers: tuple[str, ...] = ()  # who came to a missed table, and were too few for another
    replaces: str = ""  # the missed table whose players it seats

    @property
    def is_pending(self) -> bool:
        return self.stage in ("drawn", "open")


@dataclass(frozen=True)
class Round:
    tables: Mapping[str, Pairing]  # by id: those of the draw, and then those that replace a missed one
    byes: tuple[str, ...] = ()
    voided: frozenset[str] = frozenset()  # the earlier tables that were void at its draw

    @property
    def players(self) -> set[str]:
        return {*self.byes, *(player for each in self.tables.values() for player in each.players)}

    @property
    def pending(self) -> dict[str, Pairing]:
        return {table_id: each for table_id, each in self.tables.items() if each.is_pending}


def with_voids(rounds: Iterable[Round], voided: Collection[str]) -> list[Round]:
    """The rounds, in which exactly these tables are void."""

    def marked(table_id: str, pairing: Pairing) -> Pairing:
        is_void = table_id in voided
        return pairing if pairing.voided == is_void else replace(pairing, voided=is_void)

    return [
        replace(each, tables={id_: marked(id_, at) for id_, at in each.tables.items()}) for each in rounds
    ]
