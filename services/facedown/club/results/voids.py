"""From the rulings at a table to its void. A result is void while any dispute's last ruling says so."""

from facedown.club.results.entries import Void
from facedown.club.results.stream import Results
from facedown.disputes.rulings import TO_VOID, Rulings
from facedown.disputes.store import Disputes, table_of
from facedown.engine.games import GAMES
from facedown.store import queues
from facedown.table.events import Created, decode
from facedown.table_store.log import TableLog


class Voids:
    def __init__(self, log: TableLog) -> None:
        self._log, self._results = log, Results(log.servers)
        self._disputes, self._rulings = Disputes(log.servers), Rulings(log.servers)

    async def follow_ruling(self, dispute_id: str) -> None:
        """It looks again after writing, in case another process followed a later ruling meanwhile."""
        table_id, rulings = table_of(dispute_id), (await self._rulings.load(dispute_id)).seq
        has_expired = await self._log.place_of(table_id) == "expired"  # so its rulings are being deleted
        game, written = None if has_expired else await self._game_of(table_id), None
        while game and (voided := await self._is_voided(table_id)) != written:
            now, written = self._log.clock(table_id).now(), voided
            await self._results.add(Void(at=now, table=table_id, game=game, voided=voided))
        await queues.take_off(self._log.servers, TO_VOID, dispute_id, rulings)

    async def _is_voided(self, table_id: str) -> bool:
        histories = [await self._rulings.on(each) for each in await self._disputes.of_table(table_id)]
        return any(history[-1].action.void_result for history in histories if history)

    async def _game_of(self, table_id: str) -> str | None:
        """A result outlasts its table's log, so that is read only for a table that has no result yet."""
        for game in GAMES:
            if await self._results.of_table(game, table_id):
                return game
        actions = [decode(entry).action for entry in await self._log.read(table_id, 1, 1)]
        return next((action.game for action in actions if isinstance(action, Created)), None)
