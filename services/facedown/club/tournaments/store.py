"""Tournaments in Redis, and the list of each player's."""

import secrets
from collections.abc import Mapping

from pydantic import TypeAdapter

from facedown.club.tournaments import events, fold
from facedown.club.tournaments.fold import Tournament
from facedown.store.indexes import Scored
from facedown.store.model_streams import ModelStreams
from facedown.store.names import shard_of
from facedown.table.entries import Entry, Text
from facedown.table.fairness import SALT_BYTES
from facedown.table.refusals import BrokenLog

DUE, LIVE, LISTED = "tournament-deadlines", "live-tournaments", "listed-tournaments"


class TournamentStreams(ModelStreams[Tournament, events.Action]):
    prefix = "tournament-"
    indexes = (DUE, LIVE, LISTED)
    actions = TypeAdapter(events.Action)

    def apply(self, state: Tournament | None, action: events.Action, at: int) -> Tournament:
        if (after := fold.apply(state, action, at)) is None:
            raise BrokenLog(state.seq + 1 if state else 1, "It cannot follow the events before it.")
        return after

    def scores(self, state: Tournament | None) -> Mapping[str, int | None]:
        if state is None:
            return dict.fromkeys(self.indexes)
        live = None if state.phase == "ended" else state.created_at
        return {DUE: state.due, LIVE: live, LISTED: live if state.created.listed else None}

    def has_text(self, entry: Entry) -> bool:
        return entry.seq == 1

    def text_of(self, action: events.Action) -> Text | None:
        title = action.title if isinstance(action, events.Created) else ""
        return Text(title, secrets.token_bytes(SALT_BYTES)) if title else None

    async def title(self, tournament_id: str) -> str:
        """It is no part of the fold, so that no cache holds it once it has been erased."""
        return next((each.text.words for each in await self.read(tournament_id, 1, 1) if each.text), "")

    async def erase_title(self, tournament_id: str) -> None:
        await self.erase_texts(tournament_id, [1])

    async def note(self, player_id: str, tournament_id: str, created_at: int) -> None:
        """Before the player joins or makes it, since the two are in different slots."""
        await self.servers.run(
            shard_of(player_id), ("ZADD", self._list(player_id), created_at, tournament_id)
        )

    async def unnote(self, player_id: str, tournament_id: str) -> None:
        await self.servers.run(shard_of(player_id), ("ZREM", self._list(player_id), tournament_id))

    async def noted(self, player_id: str, most: int, before: Scored | None = None) -> list[Scored]:
        """The player's newest tournaments, below `before`. A write that failed may have left its note."""
        top = before[0] if before else "+inf"
        # 16 more than needed, since some with the very score of `before` were listed already.
        command = (
            "ZREVRANGEBYSCORE",
            self._list(player_id),
            top,
            "-inf",
            "WITHSCORES",
            "LIMIT",
            0,
            most + 16,
        )
        [reply] = await self.servers.run(shard_of(player_id), command, confirm=False)
        found = [(int(score), each.decode()) for each, score in zip(reply[::2], reply[1::2], strict=True)]
        return [each for each in found if before is None or each < before][:most]

    def _list(self, player_id: str) -> str:
        return self.key(player_id, "list")
