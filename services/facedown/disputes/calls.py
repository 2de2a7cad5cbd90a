"""The RPCs that file disputes and read their reports."""

import re
import secrets

from google.protobuf.json_format import Parse

from facedown.disputes.reports import seat_copy
from facedown.disputes.store import Dispute, Disputes, is_dispute_id, table_of
from facedown.table.events import is_table_id
from facedown.table.refusals import Refusal
from facedown.v1 import audit_service_pb2 as pb
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.limits import one_line
from facedown.worker.record_access import inspect
from facedown.worker.room import unknown_table

LONGEST_NOTE = 1000
MOST_DISPUTES = 50  # of one seat at one table
PAGE, LARGEST_PAGE = 50, 200


class DisputeCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker
        self._disputes = Disputes(worker.rooms.log.servers)

    async def file_dispute(self, request: pb.FileDisputeRequest, caller: Caller) -> pb.FileDisputeResponse:
        table_id, note = request.table_id, one_line(request.note, "note", LONGEST_NOTE)
        seat, hands, _ = await self._seat_at(table_id, caller)
        asked = self._worker.credentials.request(
            f"dispute {table_id} {seat}",
            request.request_id or secrets.token_hex(16),
            f"{request.hand} {note}".encode(),
        )
        assert asked is not None
        dispute_id = f"{table_id}-{asked.key[:12]}"
        earlier = {each.id: each for each in await self._disputes.of_table(table_id) if each.seat == seat}
        if (dispute := earlier.get(dispute_id)) is None:
            _check_new(request.hand, hands, len(earlier))
            self._worker.limits.count("disputes", caller)
            now, hand = self._worker.rooms.log.clock(table_id).now(), request.hand or hands
            new = Dispute(id=dispute_id, seat=seat, hand=hand, note=note, at=now, request=asked.content)
            dispute = await self._disputes.file(new)
        if dispute.request != asked.content:
            raise Refusal("REQUEST_ID_REUSED", "That request id was already used for another dispute.")
        return pb.FileDisputeResponse(dispute=await self._message(dispute))

    async def get_dispute(self, request: pb.GetDisputeRequest, caller: Caller) -> pb.GetDisputeResponse:
        unknown = Refusal("UNKNOWN_DISPUTE", "There is no dispute with that id that this token may read.")
        if not is_dispute_id(request.dispute_id):
            raise unknown
        self._worker.limits.count("replays", caller)
        table_id = table_of(request.dispute_id)
        seat, _, has_ended = ("", 0, False) if caller.is_admin else await self._seat_at(table_id, caller)
        dispute = await self._disputes.get(request.dispute_id)
        if dispute is None or not (caller.is_admin or dispute.seat == seat):
            raise unknown
        stored = await self._disputes.report(dispute.id)
        report = Parse(stored, pb.Report(), ignore_unknown_fields=True) if stored else None
        if report and caller.is_admin:
            await inspect(self._worker, table_id)
        elif report and not has_ended:
            report = seat_copy(report, seat)
        return pb.GetDisputeResponse(dispute=_dispute_message(dispute, bool(stored)), report=report)

    async def list_disputes(self, request: pb.ListDisputesRequest, caller: Caller) -> pb.ListDisputesResponse:
        token = re.fullmatch(r"([0-9]{1,15})\.(.+)", request.page_token)
        if request.page_token and not token:
            raise Refusal("BAD_REQUEST", "That page token is not one that ListDisputes gave.")
        before = (int(token[1]), token[2]) if token else None
        size = min(request.page_size or PAGE, LARGEST_PAGE)
        if request.table_id:
            found = await self._at_table(request.table_id, caller)
            found = [each for each in found if before is None or (each.at, each.id) < before]
        else:
            caller.require_admin()
            found = await self._disputes.newest(size + 1, before)
        return pb.ListDisputesResponse(
            disputes=[await self._message(dispute) for dispute in found[:size]],
            next_page_token=f"{found[size - 1].at}.{found[size - 1].id}" if len(found) > size else "",
        )

    async def _at_table(self, table_id: str, caller: Caller) -> list[Dispute]:
        if not is_table_id(table_id):
            raise unknown_table()
        self._worker.limits.count("replays", caller)
        seat = None if caller.is_admin else (await self._seat_at(table_id, caller))[0]
        found = [each for each in await self._disputes.of_table(table_id) if seat in (None, each.seat)]
        return sorted(found, key=lambda dispute: (dispute.at, dispute.id), reverse=True)

    async def _seat_at(self, table_id: str, caller: Caller) -> tuple[str, int, bool]:
        """The caller's seat, how many hands have been dealt, and whether the table has ended."""
        with self._worker.rooms.enter(table_id) as room:
            async with room.present() as table:
                return caller.require(table, "seat"), table.game.hand if table.game else 0, table.over

    async def _message(self, dispute: Dispute) -> pb.Dispute:
        return _dispute_message(dispute, await self._disputes.is_reported(dispute))


def _check_new(hand: int, hands: int, earlier: int) -> None:
    if not hands:
        raise Refusal("WRONG_STATE", "No hand has been dealt at this table, so there is none to dispute.")
    if hand > hands:
        raise Refusal("BAD_REQUEST", f"There is no hand {hand}: the last one dealt is hand {hands}.")
    if earlier >= MOST_DISPUTES:
        raise Refusal("LIMIT_REACHED", f"A seat may file {MOST_DISPUTES} disputes at one table.")


def _dispute_message(dispute: Dispute, reported: bool) -> pb.Dispute:
    return pb.Dispute(
        table_id=dispute.table_id,
        create_time=timestamp(dispute.at),
        reported=reported,
        **dispute.model_dump(include={"id", "seat", "hand", "note"}),
    )
