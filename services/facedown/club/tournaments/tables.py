"""A round's tables: making them, and finding out what became of them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence

import structlog

from facedown.club.attendance import attendance
from facedown.club.tables import open_club_table
from facedown.club.tournaments import events
from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.fold import Tournament
from facedown.store.indexes import from_every_shard
from facedown.store.names import index_key, shard_of
from facedown.store.node import Command
from facedown.table.refusals import Refusal
from facedown.v1.table_service_pb2 import CreateTableRequest
from facedown.wire.errors import is_retryable
from facedown.wire.games import options_message
from facedown.worker.context import WorkerContext

AT_ONCE = 16  # tables that are made together
AUDITED = ("passed", "archived", "dropped", "failed")

_NOT_LIVE = """#!lua flags=no-writes
local live, halted = unpack(KEYS)
local found = {}
for _, id in ipairs(ARGV) do
  if not redis.call('ZSCORE', live, id) or redis.call('ZSCORE', halted, id) then table.insert(found, id) end
end
return found
"""

logger = structlog.get_logger()


def table_request(created: events.Created, seats: int) -> CreateTableRequest:
    return CreateTableRequest(
        game=created.game,
        seats=seats,
        options=options_message(created.game, created.options),
        rated=created.rated,
        turn_seconds=created.turn // 1000,
        window_seconds=created.window // 1000,
        reserved_seconds=created.show_up // 1000,
    )


class RoundTables:
    def __init__(self, worker: WorkerContext, tournaments: Tournaments) -> None:
        self._worker, self._tournaments, self._servers = worker, tournaments, worker.rooms.log.servers
        self._dealt: set[str] = set()  # tables that were played and await their audit, so need no fold

    def table_id(self, tournament_id: str, round_number: int, players: Sequence[str]) -> str:
        return self._worker.credentials.table_id(_origin(tournament_id, round_number, players))

    async def not_live(self, table_ids: Iterable[str]) -> set[str]:
        """Those that have ended, are halted or are missing. It asks the indexes, and folds none."""
        by_shard = defaultdict(list)
        for table_id in table_ids:
            by_shard[shard_of(table_id)].append(table_id)

        def command(shard: str) -> Command:
            keys = index_key(shard, "live"), index_key(shard, "halted")
            return "EVAL", _NOT_LIVE, len(keys), *keys, *by_shard.get(shard, ())

        replies = await from_every_shard(self._servers, command, partial=True) if by_shard else []
        found = {each.decode() for reply in replies for each in reply}
        self._dealt &= found
        return found

    async def open_drawn(self, tournament_id: str, state: Tournament) -> None:
        """Players hear of a table as soon as it is made, since its clock runs from then on."""
        drawn = [table_id for table_id, each in state.pending.items() if each.stage == "drawn"]
        for start in range(0, len(drawn), AT_ONCE):
            some = drawn[start : start + AT_ONCE]
            await asyncio.gather(*(self._open(tournament_id, state, table_id) for table_id in some))

            def opened(now: Tournament, _: int, some: list[str] = some) -> events.Opened | None:
                new = [each for each in some if each in now.pending and now.pending[each].stage == "drawn"]
                return events.Opened(tables=new) if new else None

            await self._tournaments.write(tournament_id, opened)

    async def settle(self, tournament_id: str, state: Tournament, table_id: str) -> None:
        """Note what became of a pending table that is not live, if that is known yet."""
        if table_id not in self._dealt:
            if (found := await attendance(self._worker, table_id)) is None:  # lost in a failover
                return await self._open(tournament_id, state, table_id)
            if not found.is_over:
                return None
            if found.was_missed:
                return await self._missed(tournament_id, table_id, found.came)
            if not found.was_dealt:
                return await self._note(tournament_id, events.Abandoned(table=table_id))
            self._dealt.add(table_id)
        was_audited = await self._was_audited(
            table_id
        )  # first, since a job adds the result before it says so
        entry = await self._tournaments.results.of_table(state.created.game, table_id)
        if entry and entry.item.type == "result":
            places = dict(zip(entry.item.players, entry.item.standing(), strict=True))
            await self._note(tournament_id, events.Scored(table=table_id, places=places))
        elif was_audited:
            await self._note(tournament_id, events.Abandoned(table=table_id))
        return None

    async def _open(self, tournament_id: str, state: Tournament, table_id: str) -> None:
        if await attendance(self._worker, table_id):
            return
        if state.phase == "running":
            players = state.pending[table_id].players
            origin = _origin(tournament_id, len(state.rounds), players)
            wanted = table_request(state.created, len(players))
            try:
                await open_club_table(self._worker, origin, wanted, players, tournament_id)
                return
            except Refusal as refusal:
                if is_retryable(refusal):
                    raise
                logger.error("a tournament's table is refused", tournament=tournament_id, why=refusal.message)
        await self._note(tournament_id, events.Abandoned(table=table_id))

    async def _missed(self, tournament_id: str, table_id: str, seated: frozenset[str]) -> None:
        def decide(state: Tournament, _: int) -> events.Action | None:
            if (pairing := state.pending.get(table_id)) is None:
                return None
            came = [player for player in pairing.players if player in seated and state.is_in(player)]
            if state.phase != "running" or len(came) == len(pairing.players):
                return events.Abandoned(table=table_id)
            is_enough = len(came) >= state.created.fewest_seats
            next_table = self.table_id(tournament_id, len(state.rounds), came) if is_enough else None
            return events.Missed(table=table_id, came=came, next_table=next_table)

        await self._tournaments.write(tournament_id, decide)

    async def _note(self, tournament_id: str, news: events.Scored | events.Abandoned) -> None:
        await self._tournaments.write(
            tournament_id, lambda state, _: news if news.table in state.pending else None
        )

    async def _was_audited(self, table_id: str) -> bool:
        shard = shard_of(table_id)
        stages = (("ZSCORE", index_key(shard, stage), table_id) for stage in AUDITED)
        return any(await self._servers.run(shard, *stages))


def _origin(tournament_id: str, round_number: int, players: Sequence[str]) -> str:
    """It names the players, so that a draw that a failover has lost leaves no table for another."""
    return f"tournament {tournament_id} {round_number} {' '.join(players)}"
