"""The RPCs of seats, owners and viewers at one table."""

import asyncio

from facedown.table import events, fairness
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.state import OWNER, Table
from facedown.v1 import table_service_pb2 as pb
from facedown.wire.updates import Updates
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import ADMIN, Caller, secret_id
from facedown.worker.ended_tokens import check_token_after_end
from facedown.worker.history import Replay
from facedown.worker.limits import MOST_REKEYS, MOST_SOCIAL_EVENTS, checked_key, one_line
from facedown.worker.moves import play_move
from facedown.worker.new_tables import chosen_bot
from facedown.worker.rematches import next_rematch
from facedown.worker.texts import salted

PAGE, LARGEST_PAGE = 200, 1000
PAGE_BYTES = 1 << 20  # well within the 4 MiB that gRPC clients take by default


class ViewerCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker

    async def get_table(self, request: pb.GetTableRequest, caller: Caller) -> pb.GetTableResponse:
        async with self._worker.present(request.table_id, caller) as table:
            seat = caller.viewer(table)
            update = Updates(table).message_for(seat)
            may_rematch = table.over and caller.roles(table)
        response = pb.GetTableResponse(table=update.table, update=update, seat=seat or "")
        if may_rematch and (rematch := await next_rematch(self._worker, table.id)) and rematch.is_live:
            response.rematch_table_id = rematch.table_id
        return response

    async def get_history(self, request: pb.GetHistoryRequest, caller: Caller) -> pb.GetHistoryResponse:
        self._worker.limits.count("replays", caller)
        with self._worker.rooms.enter(request.table_id) as room:
            async with room.present() as table:
                await check_token_after_end(self._worker.players, table, caller)
                seat, head = caller.viewer(table), table.seq
            last = min(head, request.after_seq + min(request.page_size or PAGE, LARGEST_PAGE))
            replay = Replay(self._worker.rooms, room, seat, request.after_seq, b"")
            page, size = pb.GetHistoryResponse(), 0
            async with replay.line:
                async for seq, update in replay.until(last):
                    page.updates.add().ParseFromString(update)
                    page.more = seq < head
                    if (size := size + len(update)) > PAGE_BYTES:
                        break
            if page.more:
                replay.leave_bookmark()
        return page


class SeatCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker

    async def act(self, request: pb.ActRequest, caller: Caller) -> pb.ActResponse:
        move = play_move(self._worker, request.table_id, request, caller)
        entry = await asyncio.shield(self._worker.rooms.tasks.spawn(move))
        return pb.ActResponse(seq=entry.seq, hash=entry.hash)

    async def reveal_entropy(
        self, request: pb.RevealEntropyRequest, caller: Caller
    ) -> pb.RevealEntropyResponse:
        def decide(table: Table, now: int) -> NewEvent:
            seat = caller.require(table, "seat")
            if not 16 <= len(request.entropy) <= 64:
                raise Refusal("BAD_REQUEST", f"Entropy is 16 to 64 bytes, not {len(request.entropy)}.")
            return NewEvent("player", events.Revealed(entropy=request.entropy.hex()), seat)

        entry = await self._worker.write(request.table_id, request.request_id, request, caller, decide)
        return pb.RevealEntropyResponse(seq=entry.seq, hash=entry.hash)

    async def chat(self, request: pb.ChatRequest, caller: Caller) -> pb.ChatResponse:
        def decide(table: Table, now: int) -> NewEvent:
            seat = caller.require(table, "seat")
            if not (text := one_line(request.text, "chat line", events.LONGEST_LINE)):
                raise Refusal("BAD_REQUEST", "The chat line is empty.")
            _check_social_events(table, "This table has had all the chat that it may have.")
            player = table.seating.players[seat]
            if player.presence == "left" and not table.over:
                raise Refusal("NOT_ALLOWED", "You have left this table. Return to it to chat.")
            if not player.player_id:
                return NewEvent("player", events.Chatted(text=text), seat)
            beside, text_hash = salted(text)
            return NewEvent("player", events.Chatted(text="", text_hash=text_hash), seat, text=beside)

        await self._worker.require_unmuted(request.table_id, caller)
        entry = await self._worker.write(
            request.table_id, request.request_id, request, caller, decide, "chats"
        )
        return pb.ChatResponse(seq=entry.seq, hash=entry.hash)

    async def leave_table(self, request: pb.LeaveTableRequest, caller: Caller) -> pb.LeaveTableResponse:
        def decide(table: Table, now: int) -> NewEvent | None:
            seat = caller.require(table, "seat")
            return (
                None
                if table.seating.players[seat].presence == "left"
                else NewEvent("player", events.Left(), seat)
            )

        entry = await self._worker.write(request.table_id, request.request_id, request, caller, decide)
        return pb.LeaveTableResponse(seq=entry.seq, hash=entry.hash)

    async def return_to_table(
        self, request: pb.ReturnToTableRequest, caller: Caller
    ) -> pb.ReturnToTableResponse:
        def decide(table: Table, now: int) -> NewEvent | None:
            seat = caller.require(table, "seat")
            table.require_live()
            if table.seating.players[seat].presence == "here":
                return None
            _check_social_events(
                table, "Seats have come and gone too often at this table. Make a move to return."
            )
            return NewEvent("player", events.Returned(), seat)

        entry = await self._worker.write(
            request.table_id, request.request_id, request, caller, decide, "chats"
        )
        return pb.ReturnToTableResponse(seq=entry.seq, hash=entry.hash)

    async def set_key(self, request: pb.SetKeyRequest, caller: Caller) -> pb.SetKeyResponse:
        def decide(table: Table, now: int) -> NewEvent | None:
            seat = caller.require(table, "seat")
            table.require_live()
            player, key = table.seating.players[seat], checked_key(request.public_key)
            if player.public_key == request.public_key:
                return None
            if player.rekeys >= MOST_REKEYS:
                raise Refusal("LIMIT_REACHED", f"A seat may change its key {MOST_REKEYS} times.")
            return NewEvent("player", events.Rekeyed(public_key=key), seat)

        entry = await self._worker.write(
            request.table_id, request.request_id, request, caller, decide, "chats"
        )
        return pb.SetKeyResponse(seq=entry.seq, hash=entry.hash)


def _check_social_events(table: Table, message: str) -> None:
    if table.social_events >= MOST_SOCIAL_EVENTS:
        raise Refusal("LIMIT_REACHED", message)


class OwnerCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker

    async def fill_with_bots(
        self, request: pb.FillWithBotsRequest, caller: Caller
    ) -> pb.FillWithBotsResponse:
        def decide(table: Table, now: int) -> NewEvent:
            caller.require(table, OWNER)
            return NewEvent(
                "owner", events.Filled(bot=chosen_bot(table.created.game, request.bot or table.created.bot))
            )

        entry = await self._worker.write(request.table_id, request.request_id, request, caller, decide)
        return pb.FillWithBotsResponse(seq=entry.seq, hash=entry.hash)

    async def remove_player(self, request: pb.RemovePlayerRequest, caller: Caller) -> pb.RemovePlayerResponse:
        def decide(table: Table, now: int) -> NewEvent:
            is_owner = caller.require(table, OWNER, ADMIN) == OWNER
            return NewEvent("owner" if is_owner else "admin", events.Removed(), request.seat)

        entry = await self._worker.write(request.table_id, request.request_id, request, caller, decide)
        return pb.RemovePlayerResponse(seq=entry.seq, hash=entry.hash)

    async def reissue_token(self, request: pb.ReissueTokenRequest, caller: Caller) -> pb.ReissueTokenResponse:
        request_id = secret_id(request.request_id)
        token = self._worker.credentials.token(f"reissue {caller.scope}", request_id)

        def decide(table: Table, now: int) -> NewEvent:
            caller.require(table, OWNER)
            return NewEvent("owner", events.Reissued(token_hash=fairness.token_hash(token)), request.seat)

        entry = await self._worker.write(request.table_id, request_id, request, caller, decide, "chats")
        return pb.ReissueTokenResponse(seq=entry.seq, hash=entry.hash, token=token)

    async def close_table(self, request: pb.CloseTableRequest, caller: Caller) -> pb.CloseTableResponse:
        def decide(table: Table, now: int) -> NewEvent:
            if caller.require(table, OWNER, ADMIN) == OWNER:
                return NewEvent("owner", events.Closed(reason="owner"))
            return NewEvent("admin", events.Closed(reason="admin"))

        entry = await self._worker.write(request.table_id, request.request_id, request, caller, decide)
        return pb.CloseTableResponse(seq=entry.seq, hash=entry.hash)
