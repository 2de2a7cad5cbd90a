"""What a player's own acts do at its tables. Each is safe to repeat, and at a table it never joined."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from facedown.engine import Seat
from facedown.table import fairness
from facedown.table.access import generation_at, has_token
from facedown.table.entries import Text
from facedown.table.events import Banned, Erased, Joined, Left, Rotated, decode, has_text_hash
from facedown.table.new_events import NewEvent
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import State, Table
from facedown.worker.context import WorkerContext
from facedown.worker.identities import Identity
from facedown.worker.room import Decide
from facedown.worker.rooms import NO_TABLE

Found = TypeVar("Found")


class HeldSeat(NamedTuple):
    seat: Seat
    game: str
    state: State


class Written(NamedTuple):
    seq: int
    kind: str  # "joined" for a name, "chatted" for a chat line
    words: str


class PlayerTables:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker, self._rooms = worker, worker.rooms

    async def seat(self, table_id: str, player_id: str) -> HeldSeat | None:
        def held(table: Table) -> HeldSeat | None:
            seat = table.seating.seat_of(player_id)
            return HeldSeat(seat, table.created.game, table.state) if seat else None

        return await self._read(table_id, held)

    async def owner(self, table_id: str) -> str | None:
        return await self._read(table_id, lambda table: table.created.owner)

    async def texts(self, table_id: str, player_id: str) -> list[Written]:
        if await self._rooms.log.place_of(table_id) == "expired":
            return []
        own = await self._own_texts(table_id, player_id)
        return [Written(seq, kind, text.words) for seq, (kind, text) in own.items() if text]

    async def rotate(self, table_id: str, player_id: str, generation: int) -> None:
        """Replace the player's tokens at a live table, if they are of an older generation."""
        tokens = self._worker.credentials.player_tokens(table_id, player_id, generation)
        rotated = Rotated(
            player_id=player_id,
            generation=generation,
            token_hash=fairness.token_hash(tokens.seat),
            owner_token_hash=fairness.token_hash(tokens.owner),
        )

        def decide(table: Table, now: int) -> NewEvent | None:
            held = generation_at(table, player_id)
            return None if table.over or held is None or held >= generation else NewEvent("player", rotated)

        await self._write(table_id, decide)

    async def ban(self, table_id: str, player_id: str, generation: int) -> None:
        """End the player's tokens at a live table, unless they are from after the ban."""

        def decide(table: Table, now: int) -> NewEvent | None:
            held = generation_at(table, player_id)
            if table.over or held is None or held >= generation or not has_token(table, player_id):
                return None
            return NewEvent("admin", Banned(player_id=player_id))

        await self._write(table_id, decide)

    async def erase(self, table_id: str, player_id: str) -> None:
        """The player leaves, its tokens end, and its texts go. Workers forget them when they fold that."""

        def leave(table: Table, now: int) -> NewEvent | None:
            seat = table.seating.seat_of(player_id)
            if table.over or not seat or table.seating.players[seat].presence == "left":
                return None
            return NewEvent("player", Left(), seat)

        def end(table: Table, now: int) -> NewEvent | None:
            was_here = has_written or table.created.owner == player_id
            if table.over or not was_here or player_id in table.seating.erased:
                return None
            return NewEvent("player", Erased(player_id=player_id))

        has_written = bool(await self._own_texts(table_id, player_id))
        await self._write(table_id, leave)
        await self._write(table_id, end)
        if own := await self._own_texts(table_id, player_id):  # read again, now that it can write no more
            await self._rooms.log.erase_texts(table_id, own)

    async def catch_up(self, table_id: str, identity: Identity) -> None:
        """Call after giving a player a seat or a table: a sign-out, ban or erasure may have missed it."""
        generation = await self._worker.players.generation(identity.player_id)
        if generation is None:
            await self.erase(table_id, identity.player_id)
        elif generation > identity.generation:
            is_banned = await self._worker.players.refusal(identity.player_id, "ban")
            await (self.ban if is_banned else self.rotate)(table_id, identity.player_id, generation)

    async def _read(self, table_id: str, look: Callable[[Table], Found]) -> Found | None:
        try:
            with self._rooms.enter(table_id) as room:
                async with room.present() as table:
                    return look(table)
        except Refusal as refusal:
            if refusal.reason in NO_TABLE:
                return None
            raise

    async def _write(self, table_id: str, decide: Decide) -> None:
        try:
            await self._rooms.write(table_id, decide)
        except Refusal as refusal:
            if refusal.reason not in NO_TABLE:
                raise

    async def _own_texts(self, table_id: str, player_id: str) -> dict[int, tuple[str, Text | None]]:
        """By event, with its kind. It reads the log without folding it, so it serves a halted table too."""
        own, players = {}, {}
        with suppress(BrokenLog):
            async for entry in self._rooms.log.entries(table_id):
                if has_text_hash(entry):
                    event = decode(entry)
                    if isinstance(event.action, Joined):
                        players[event.seat] = event.action.player_id
                    if players.get(event.seat) == player_id:
                        own[entry.seq] = str(event.action.type), entry.text
        return own
