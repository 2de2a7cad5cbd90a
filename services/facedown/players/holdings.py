"""What the host holds of a player besides its stream, to export or to erase."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from pydantic import JsonValue

from facedown.engine import Seat
from facedown.players.messages import json_time
from facedown.store.node import unavailable
from facedown.table.events import Moved, decode
from facedown.table.refusals import BrokenLog
from facedown.table_store.expiry import EXPIRING
from facedown.worker.context import WorkerContext
from facedown.worker.player_tables import PlayerTables

Item = dict[str, JsonValue]  # a line of an export

TEXT_KINDS = {"joined": "name", "chatted": "chat"}


class Disputes(Protocol):
    async def erase_player(self, player_id: str, table_ids: Iterable[str]) -> None: ...

    async def export_player(self, player_id: str, table_ids: Iterable[str]) -> list[Item]: ...


class Holder(Protocol):
    """A part of the host that keeps data of players apart from any table."""

    async def export(self, player_id: str, for_admin: bool, cursor: str) -> tuple[list[Item], str]:
        """A page of lines, and the next page's cursor, which is empty at the start and at the end."""

    async def erase(self, player_id: str) -> None:
        """Safe to do again."""


class Holdings:
    def __init__(self, worker: WorkerContext, disputes: Disputes, holders: Sequence[Holder] = ()) -> None:
        self.tables, self.holders = PlayerTables(worker), holders
        self._log, self._disputes = worker.rooms.log, disputes

    async def erase(self, table_id: str, player_id: str) -> None:
        """Safe to do again."""
        if await self._log.place_of(table_id) == "expired":
            if await self._log.is_at(table_id, EXPIRING):
                raise unavailable("the files of an expired table are yet to be removed")
            return
        await self.tables.erase(table_id, player_id)
        await self._log.erase_refused(table_id, player_id)
        await self._disputes.erase_player(player_id, [table_id])

    async def export(self, table_id: str, player_id: str, for_admin: bool) -> list[Item]:
        """The admin gets nothing that shows a card of a live table, since the table would not be told."""
        items: list[Item] = []
        if await self._log.place_of(table_id) == "expired":
            return items
        if held := await self.tables.seat(table_id, player_id):
            items.append({"kind": "seat", "seat": held.seat, "game": held.game, "state": held.state})
        for seq, kind, words in await self.tables.texts(table_id, player_id):
            items.append({"kind": TEXT_KINDS[kind], "seq": seq, "text": words})
        shows_cards = not for_admin or (held and held.state in ("finished", "closed"))
        if held and shows_cards:
            items += await self._moves(table_id, held.seat)
        if shows_cards:
            items += await self._refused_moves(table_id, player_id)
        for dispute in await self._disputes.export_player(player_id, [table_id]):
            items.append({"kind": "dispute", **(dispute if shows_cards else {"dispute": dispute["dispute"]})})
        return [{"kind": item["kind"], "table": table_id} | item for item in items]

    async def _moves(self, table_id: str, seat: Seat) -> list[Item]:
        items: list[Item] = []
        with suppress(BrokenLog):
            async for entry in self._log.entries(table_id):
                event = decode(entry)
                if isinstance(event.action, Moved) and (event.seat, event.cause) == (seat, "player"):
                    items.append(_move("move", event.seq, event.at, event.action.move))
        return items

    async def _refused_moves(self, table_id: str, player_id: str) -> list[Item]:
        return [
            _move("refused_move", each.seq, each.at, each.move) | {"reason": each.reason}
            for moves in (await self._log.refused(table_id)).values()
            for each in moves
            if each.player == player_id
        ]


def _move(kind: str, seq: int, at: int, move: str) -> Item:
    return {"kind": kind, "seq": seq, "time": json_time(at), "move": move}
