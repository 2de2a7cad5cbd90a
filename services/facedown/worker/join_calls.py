"""The RPC that takes a seat, or gives a player back the one that it has."""

from facedown.table import fairness
from facedown.table.events import LONGEST_NAME, Entry, Joined, decode
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.starting import check_may_join
from facedown.table.state import Table
from facedown.v1 import table_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.tables import table_message
from facedown.worker.cache_states import Ready
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller, secret_id
from facedown.worker.identities import Identity
from facedown.worker.limits import checked_key, one_line
from facedown.worker.names import told_apart
from facedown.worker.player_tables import PlayerTables
from facedown.worker.texts import salted


class JoinCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker, self._rooms = worker, worker.rooms
        self._player_tables = PlayerTables(worker)

    async def join_table(self, request: pb.JoinTableRequest, caller: Caller) -> pb.JoinTableResponse:
        identity = await self._worker.current_identity(caller)
        if identity:
            return await self._join_as_player(request, caller, identity)
        table_id, request_id = request.table_id, secret_id(request.request_id)
        # A join has no token yet, so its id is scoped to the table.
        retry = self._worker.request(table_id, request_id, request)
        await self._worker.count_unless_retry("joins", caller, table_id, retry)
        token = self._worker.credentials.token(f"seat {table_id}", request_id)
        entry = await self._worker.carry_through(
            table_id, lambda table, now: _joining(table, now, request, token), retry
        )
        table = await self._table_since(table_id, entry)
        return pb.JoinTableResponse(seat=decode(entry).seat or "", token=token, table=table)

    async def _join_as_player(
        self, request: pb.JoinTableRequest, caller: Caller, identity: Identity
    ) -> pb.JoinTableResponse:
        table_id, player_id, credentials = request.table_id, identity.player_id, self._worker.credentials
        retry = self._worker.request(player_id, request.request_id, request)
        await self._worker.count_unless_retry("joins", caller, table_id, retry)
        token = credentials.player_tokens(table_id, player_id, identity.generation).seat

        def decide(table: Table, now: int) -> NewEvent | None:
            return (
                None if table.seating.seat_of(player_id) else _joining(table, now, request, token, identity)
            )

        with self._rooms.enter(table_id) as room:
            async with room.present() as table:  # so that a join that cannot succeed is not noted
                is_new = decide(table, self._rooms.log.clock(table_id).now()) is not None
            if is_new:
                await self._worker.players.note_table(player_id, table_id)
            entry = await self._worker.carry_through(table_id, decide, retry)
            if not is_new:  # the player may have signed devices out, and this table not yet know it
                await self._player_tables.rotate(table_id, player_id, identity.generation)
            await self._player_tables.catch_up(table_id, identity)
            async with room.present() as table:
                if (seat := table.seating.seat_of(player_id)) is None:
                    raise Refusal("WRONG_STATE", "The seat that this request took has since been given up.")
                generation, message = table.seating.players[seat].generation, table_message(table)
        if generation > identity.generation:
            return await self.join_table(
                request, caller
            )  # only a device that is still signed in gets past it
        token = credentials.player_tokens(table_id, player_id, generation).seat
        return pb.JoinTableResponse(seat=seat, token=token, table=message, rejoined=not entry.data)

    async def _table_since(self, table_id: str, written: Entry) -> table_pb2.Table:
        """As it was when this worker had just written that entry, or else at present."""
        with self._rooms.enter(table_id) as room:
            if isinstance(room.cache, Ready) and room.written == room.cache.table.seq == written.seq:
                return table_message(room.cache.table)
            async with room.present() as table:
                return table_message(table)


def _joining(
    table: Table, now: int, request: pb.JoinTableRequest, token: str, identity: Identity | None = None
) -> NewEvent:
    name = one_line(request.name, "name", LONGEST_NAME) or (identity.name if identity else "")
    if identity and identity.is_muted:  # or it could talk through its seats' names
        name = identity.name
    if len(request.entropy_hash) not in (0, 32):
        raise Refusal("BAD_REQUEST", "An entropy hash is the 32 bytes of a SHA-256.")
    public_key = checked_key(request.public_key)
    table.require_live()
    if request.commitment and request.commitment.hex() != table.created.commitment:
        raise Refusal("WRONG_COMMITMENT", "That is not this table's commitment.")
    check_may_join(table, identity.player_id if identity else None, now)
    seat = table.seating.free[0]
    name = told_apart(name, seat, table.seating)
    text, text_hash = salted(name) if identity else (None, None)
    joined = Joined(
        name="" if identity else name,
        token_hash=fairness.token_hash(token),
        entropy_hash=request.entropy_hash.hex() or None,
        player_id=identity.player_id if identity else None,
        generation=identity.generation if identity else None,
        text_hash=text_hash,
        public_key=public_key,
        allow_missing_reveal=(request.allow_missing_reveal and bool(request.entropy_hash)) or None,
    )
    return NewEvent("player", joined, seat, text=text)
