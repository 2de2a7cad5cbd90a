"""The RPCs of seats, owners and viewers at one table."""

import asyncio

from facedown.table import events, fairness
from facedown.table.deeds import Deed
from facedown.table.refusals import Refusal
from facedown.table.state import OWNER, Table
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.updates import Updates
from facedown.worker.credentials import ADMIN, Caller, secret_id
from facedown.worker.guards import MOST_ASIDES, one_line
from facedown.worker.history import Replay
from facedown.worker.host import Host
from facedown.worker.lobby import chosen_bot
from facedown.worker.moves import play_move

PAGE, LARGEST_PAGE = 200, 1000
PAGE_BYTES = 1 << 20  # well within the 4 MiB that gRPC clients take by default


class Viewing:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def get_table(self, request: pb.GetTableRequest, caller: Caller) -> pb.GetTableResponse:
        with self._host.rooms.enter(request.table_id) as room:
            async with room.present() as table:
                seat = caller.viewer(table)
                update = Updates(table).message_for(seat)
        return pb.GetTableResponse(table=update.table, update=update, seat=seat or "")

    async def get_history(self, request: pb.GetHistoryRequest, caller: Caller) -> pb.GetHistoryResponse:
        self._host.guards.count("replays", caller)
        with self._host.rooms.enter(request.table_id) as room:
            async with room.present() as table:
                seat, head = caller.viewer(table), table.seq
            last = min(head, request.after_seq + min(request.page_size or PAGE, LARGEST_PAGE))
            replay = Replay(self._host.rooms, room, seat, request.after_seq, b"")
            page, size = pb.GetHistoryResponse(), 0
            async for seq, update in replay.until(last):
                page.updates.add().ParseFromString(update)
                page.more = seq < head
                if (size := size + len(update)) > PAGE_BYTES:
                    break
        return page


class SeatActs:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def act(self, request: pb.ActRequest, caller: Caller) -> pb.ActResponse:
        move = play_move(self._host, request.table_id, request, caller)
        entry = await asyncio.shield(self._host.rooms.tasks.spawn(move))
        return pb.ActResponse(seq=entry.seq, hash=entry.hash)

    async def reveal_entropy(
        self, request: pb.RevealEntropyRequest, caller: Caller
    ) -> pb.RevealEntropyResponse:
        def decide(table: Table, now: int) -> Deed:
            seat = caller.require(table, "seat")
            if not 16 <= len(request.entropy) <= 64:
                raise Refusal("BAD_REQUEST", f"Entropy is 16 to 64 bytes, not {len(request.entropy)}.")
            return Deed("player", events.Revealed(entropy=request.entropy.hex()), seat)

        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.RevealEntropyResponse(seq=entry.seq, hash=entry.hash)

    async def chat(self, request: pb.ChatRequest, caller: Caller) -> pb.ChatResponse:
        def decide(table: Table, now: int) -> Deed:
            seat = caller.require(table, "seat")
            if not (text := one_line(request.text, "chat line", events.LONGEST_LINE)):
                raise Refusal("BAD_REQUEST", "The chat line is empty.")
            _check_asides(table, "This table has had all the chat that it may have.")
            return Deed("player", events.Chatted(text=text), seat)

        if caller.token_hash:
            self._host.guards.count("chats", caller)
        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.ChatResponse(seq=entry.seq, hash=entry.hash)

    async def leave_table(self, request: pb.LeaveTableRequest, caller: Caller) -> pb.LeaveTableResponse:
        def decide(table: Table, now: int) -> Deed | None:
            seat = caller.require(table, "seat")
            return (
                None
                if table.seating.players[seat].presence == "left"
                else Deed("player", events.Left(), seat)
            )

        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.LeaveTableResponse(seq=entry.seq, hash=entry.hash)

    async def return_to_table(
        self, request: pb.ReturnToTableRequest, caller: Caller
    ) -> pb.ReturnToTableResponse:
        def decide(table: Table, now: int) -> Deed | None:
            seat = caller.require(table, "seat")
            table.require_live()
            if table.seating.players[seat].presence == "here":
                return None
            _check_asides(table, "Seats have come and gone too often at this table. Make a move to return.")
            return Deed("player", events.Returned(), seat)

        if caller.token_hash:
            self._host.guards.count("chats", caller)
        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.ReturnToTableResponse(seq=entry.seq, hash=entry.hash)


def _check_asides(table: Table, message: str) -> None:
    if table.asides >= MOST_ASIDES:
        raise Refusal("LIMIT_REACHED", message)


class OwnerActs:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def fill_with_bots(
        self, request: pb.FillWithBotsRequest, caller: Caller
    ) -> pb.FillWithBotsResponse:
        def decide(table: Table, now: int) -> Deed:
            caller.require(table, OWNER)
            return Deed(
                "owner", events.Filled(bot=chosen_bot(table.charter.game, request.bot or table.charter.bot))
            )

        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.FillWithBotsResponse(seq=entry.seq, hash=entry.hash)

    async def remove_player(self, request: pb.RemovePlayerRequest, caller: Caller) -> pb.RemovePlayerResponse:
        def decide(table: Table, now: int) -> Deed:
            caller.require(table, OWNER)
            return Deed("owner", events.Removed(), request.seat)

        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.RemovePlayerResponse(seq=entry.seq, hash=entry.hash)

    async def reissue_token(self, request: pb.ReissueTokenRequest, caller: Caller) -> pb.ReissueTokenResponse:
        request_id = secret_id(request.request_id)
        token = self._host.credentials.token(f"reissue {caller.token_hash}", request_id)

        def decide(table: Table, now: int) -> Deed:
            caller.require(table, OWNER)
            return Deed("owner", events.Reissued(token_hash=fairness.token_hash(token)), request.seat)

        if caller.token_hash:
            self._host.guards.count("chats", caller)
        entry = await self._host.write(request.table_id, request_id, request, caller, decide)
        return pb.ReissueTokenResponse(seq=entry.seq, hash=entry.hash, token=token)

    async def close_table(self, request: pb.CloseTableRequest, caller: Caller) -> pb.CloseTableResponse:
        def decide(table: Table, now: int) -> Deed:
            if caller.require(table, OWNER, ADMIN) == OWNER:
                return Deed("owner", events.Closed(reason="owner"))
            return Deed("admin", events.Closed(reason="admin"))

        entry = await self._host.write(request.table_id, request.request_id, request, caller, decide)
        return pb.CloseTableResponse(seq=entry.seq, hash=entry.hash)
