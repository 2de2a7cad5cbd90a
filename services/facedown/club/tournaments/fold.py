"""What a tournament is at one point of its stream."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from facedown.club.tournaments import events
from facedown.club.tournaments.rounds import Pairing, Round

Phase: TypeAlias = Literal["open", "running", "ended"]

WAITS_TO_START = 90 * 86_400_000  # ms, at most


@dataclass(frozen=True)
class Tournament:
    created: events.Created
    created_at: int
    phase: Phase = "open"
    end_reason: events.EndReason | None = None
    # In the order of signing up, each with why it is out, if it is.
    players: Mapping[str, events.Withdrawal | None] = field(default_factory=dict)
    rounds: tuple[Round, ...] = ()
    next_round_at: int = 0  # counts only while no table is pending
    joins: Counter[str] = field(default_factory=Counter)  # by player
    seq: int = 1

    @property
    def active(self) -> list[str]:
        return [player for player, withdrawal in self.players.items() if not withdrawal]

    @cached_property
    def pending(self) -> dict[str, Pairing]:
        return self.rounds[-1].pending if self.rounds else {}

    @property
    def has_rounds_left(self) -> bool:
        return self.phase != "ended" and len(self.rounds) < self.created.rounds

    @property
    def due(self) -> int | None:
        """From when a worker has to look at it."""
        if self.phase == "open":
            return self.created.start_at or self.created_at + WAITS_TO_START
        if self.pending:
            return self.created_at
        return self.next_round_at if self.phase == "running" else None

    def is_in(self, player: str) -> bool:
        return self.players.get(player, "left") is None

    def awaits_draw(self, player: str) -> bool:
        return self.has_rounds_left and self.is_in(player)

    def involves(self, player: str) -> bool:
        return player in self.players or player == self.created.organiser

    def table_of(self, player: str) -> str:
        """The id of the player's table that has no result yet, if any."""
        return self._seated.get(player, "")

    @cached_property
    def _seated(self) -> dict[str, str]:
        return {player: table_id for table_id, each in self.pending.items() for player in each.players}


def apply(state: Tournament | None, action: events.Action, at: int) -> Tournament | None:
    """None if the action cannot follow that state."""
    if state is None:
        return Tournament(action, at) if isinstance(action, events.Created) else None
    changed = _changed(state, action, at)
    return changed and replace(changed, seq=state.seq + 1)


def _changed(state: Tournament, action: events.Action, at: int) -> Tournament | None:
    match action:
        case events.Joined(player=player):
            joins = state.joins.copy()
            joins[player] += 1
            return replace(state, players={**state.players, player: None}, joins=joins)
        case events.Withdrew(player=player, why=why) if player in state.players:
            players = {**state.players, player: why}
            if state.phase == "open" and why != "removed":
                del players[player]
            return replace(state, players=players)
        case events.Started() if state.phase == "open":
            return replace(state, phase="running", next_round_at=at)
        case events.Drawn() if state.phase == "running" and not state.pending:
            tables = {table_id: Pairing(tuple(players)) for table_id, players in action.tables.items()}
            drawn = Round(tables, tuple(action.byes), frozenset(action.voided))
            return replace(state, rounds=(*state.rounds, drawn))
        case events.Opened(tables=ids) if state.pending.keys() >= set(ids):
            return _with_tables(state, {each: replace(state.pending[each], stage="open") for each in ids}, at)
        case events.Missed(table=table_id) if pairing := state.pending.get(table_id):
            return _missed(state, action, pairing, at)
        case events.Abandoned(table=table_id) if pairing := state.pending.get(table_id):
            return _with_tables(state, {table_id: replace(pairing, stage="abandoned")}, at)
        case events.Scored(table=table_id) if pairing := state.pending.get(table_id):
            scored = replace(pairing, stage="scored", places=action.places)
            is_whole = action.places.keys() == set(pairing.players)
            return _with_tables(state, {table_id: scored}, at) if is_whole else None
        case events.Ended(why=reason) if state.phase != "ended":
            return replace(state, phase="ended", end_reason=reason)
    return None


def _missed(state: Tournament, missed: events.Missed, pairing: Pairing, at: int) -> Tournament:
    came = tuple(missed.came)
    tables = {missed.table: replace(pairing, stage="missed", walkovers=() if missed.next_table else came)}
    if missed.next_table:
        tables[missed.next_table] = Pairing(came, replaces=missed.table)
    players = dict(state.players)
    for player in pairing.players:
        if player not in came:
            players[player] = players[player] or "absent"
    return _with_tables(replace(state, players=players), tables, at)


def _with_tables(state: Tournament, tables: Mapping[str, Pairing], at: int) -> Tournament:
    """They change or join the last round."""
    *earlier, last = state.rounds
    rounds = (*earlier, replace(last, tables={**last.tables, **tables}))
    return replace(state, rounds=rounds, next_round_at=at + state.created.pause * state.has_rounds_left)
