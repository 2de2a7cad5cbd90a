"""The RPCs that file disputes, read their reports and rule on them."""

import asyncio
import re
import secrets

import structlog

from facedown.disputes.filers import Filer
from facedown.disputes.messages import dispute_message
from facedown.disputes.people import table_at_start
from facedown.disputes.report_store import Reports
from facedown.disputes.reports import read_report, viewer_copy
from facedown.disputes.rulings import History, Ruled, Rulings
from facedown.disputes.store import Dispute, Disputes, is_dispute_id, table_of
from facedown.table.events import is_table_id
from facedown.table.refusals import BrokenLog, Refusal
from facedown.table.state import Table
from facedown.v1 import audit_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.limits import one_line
from facedown.worker.record_access import inspect
from facedown.worker.room import unknown_table

LONGEST_NOTE = 1000
MOST_DISPUTES = 50  # of one seat at one table
PAGE, LARGEST_PAGE = 50, 200
IS_RULED = {pb.DISPUTE_STATE_UNSPECIFIED: None, pb.DISPUTE_STATE_OPEN: False, pb.DISPUTE_STATE_RULED: True}

logger = structlog.get_logger()


class DisputeCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker, self._log = worker, worker.rooms.log
        self._disputes, self._rulings = Disputes(self._log.servers), Rulings(self._log.servers)
        self._reports = Reports(self._log.servers)

    async def file_dispute(self, request: pb.FileDisputeRequest, caller: Caller) -> pb.FileDisputeResponse:
        table_id, note = request.table_id, one_line(request.note, "note", LONGEST_NOTE)
        filer, hands, _ = await self._filer_at(table_id, caller)
        asked = self._worker.credentials.request(
            f"dispute {table_id} {filer.scope}",
            request.request_id or secrets.token_hex(16),
            f"{request.hand} {note}".encode(),
        )
        assert asked is not None
        dispute_id = f"{table_id}-{asked.key[:12]}"
        at_table = await self._disputes.of_table(table_id)
        earlier = {each.id: each for each in at_table if filer.is_charged_for(each)}
        if (dispute := earlier.get(dispute_id)) is None:
            _check_new(request.hand, hands, len(earlier))
            self._worker.limits.count("disputes", caller)
            now, hand = self._log.clock(table_id).now(), request.hand or hands
            new = Dispute(
                id=dispute_id, hand=hand, note=note, at=now, request=asked.content, **filer._asdict()
            )
            dispute = await self._disputes.file(new)
        if dispute.request != asked.content:
            raise Refusal("REQUEST_ID_REUSED", "That request id was already used for another dispute.")
        [message] = await self._messages([dispute])
        return pb.FileDisputeResponse(dispute=message)

    async def get_dispute(self, request: pb.GetDisputeRequest, caller: Caller) -> pb.GetDisputeResponse:
        if not is_dispute_id(request.dispute_id):
            raise _unknown_dispute()
        self._worker.limits.count("replays", caller)
        table_id = table_of(request.dispute_id)
        filer, _, has_ended = (None, 0, False) if caller.is_admin else await self._filer_at(table_id, caller)
        dispute = await self._disputes.get(request.dispute_id)
        if dispute is None or (filer and not filer.may_read(dispute)):
            raise _unknown_dispute()
        [message] = await self._messages([dispute])
        stored = await self._reports.get(dispute.id)
        message.reported, report = bool(stored), read_report(stored, dispute) if stored else None
        if report and request.without_cards:
            report = viewer_copy(report, None)
        elif report and caller.is_admin:
            await inspect(self._worker, table_id)
        elif report and not has_ended:
            report = viewer_copy(report, dispute.seat)
        return pb.GetDisputeResponse(dispute=message, report=report)

    async def list_disputes(self, request: pb.ListDisputesRequest, caller: Caller) -> pb.ListDisputesResponse:
        token = re.fullmatch(r"([0-9]{1,15})\.(.+)", request.page_token)
        if request.page_token and not token:
            raise Refusal("BAD_REQUEST", "That page token is not one that ListDisputes gave.")
        if request.state not in IS_RULED:
            raise Refusal("BAD_REQUEST", "A dispute's state is open or ruled.")
        ruled = IS_RULED[request.state]
        before = (int(token[1]), token[2]) if token else None
        size = min(request.page_size or PAGE, LARGEST_PAGE)
        if request.table_id:
            found = await self._at_table(request.table_id, caller, ruled)
            found = [each for each in found if before is None or (each.at, each.id) < before]
        else:
            caller.require_admin()
            found = await self._disputes.newest(size + 1, before, ruled)
        return pb.ListDisputesResponse(
            disputes=await self._messages(found[:size]),
            next_page_token=f"{found[size - 1].at}.{found[size - 1].id}" if len(found) > size else "",
        )

    async def rule_on_dispute(
        self, request: pb.RuleOnDisputeRequest, caller: Caller
    ) -> pb.RuleOnDisputeResponse:
        caller.require_admin()
        note = one_line(request.note, "note", LONGEST_NOTE)
        dispute = await self._disputes.get(request.dispute_id) if is_dispute_id(request.dispute_id) else None
        if dispute is None:
            raise _unknown_dispute()
        ruled = Ruled(filed_at=dispute.at, upheld=request.upheld, note=note, void_result=request.void_result)
        content = f"{ruled.upheld} {ruled.void_result} {note}".encode()
        asked = self._worker.credentials.request(f"ruling {dispute.id}", request.request_id, content)
        try:
            rulings = await self._rulings.rule(dispute, ruled, asked)
        except BrokenLog as fault:
            why = f"Ruling {fault.seq} on this dispute is damaged in the store, so none can follow it."
            raise Refusal("WRONG_STATE", why) from None
        reported = await self._reports.has(dispute.id)
        table = await self._table(dispute.table_id)
        return pb.RuleOnDisputeResponse(dispute=dispute_message(dispute, reported, rulings, table))

    async def _at_table(self, table_id: str, caller: Caller, ruled: bool | None) -> list[Dispute]:
        if not is_table_id(table_id):
            raise unknown_table()
        self._worker.limits.count("replays", caller)
        filer = None if caller.is_admin else (await self._filer_at(table_id, caller))[0]
        found = [
            each for each in await self._disputes.of_table(table_id) if not filer or filer.may_read(each)
        ]
        if ruled is not None:
            ruled_ids = await self._disputes.ruled_among(table_id, found)
            found = [each for each in found if (each.id in ruled_ids) == ruled]
        return sorted(found, key=lambda dispute: (dispute.at, dispute.id), reverse=True)

    async def _filer_at(self, table_id: str, caller: Caller) -> tuple[Filer, int, bool]:
        """Who the caller is, how many hands have been dealt, and whether the table has ended."""
        async with self._worker.present(table_id, caller) as table:
            return Filer.at(table, caller), table.game.hand if table.game else 0, table.over

    async def _messages(self, disputes: list[Dispute]) -> list[pb.Dispute]:
        table_ids = {each.table_id for each in disputes}
        tables = {table_id: await self._table(table_id) for table_id in table_ids}
        rulings = await asyncio.gather(*map(self._readable_rulings, disputes))
        return [
            dispute_message(each, await self._reports.has(each.id), history, tables[each.table_id])
            for each, history in zip(disputes, rulings, strict=True)
        ]

    async def _table(self, table_id: str) -> Table | None:
        """Disputes stay in Redis, and can be read and ruled on while the archive is out of reach."""
        try:
            return await table_at_start(self._log, table_id)
        except Refusal:
            return None

    async def _readable_rulings(self, dispute: Dispute) -> History:
        """One damaged stream must not keep the admin from a whole list."""
        try:
            return await self._rulings.on(dispute)
        except BrokenLog as fault:
            logger.error("a dispute's rulings cannot be read", dispute=dispute.id, event_seq=fault.seq)
            return ()


def _unknown_dispute() -> Refusal:
    return Refusal("UNKNOWN_DISPUTE", "There is no dispute with that id that this token may read.")


def _check_new(hand: int, hands: int, earlier: int) -> None:
    if not hands:
        raise Refusal("WRONG_STATE", "No hand has been dealt at this table, so there is none to dispute.")
    if hand > hands:
        raise Refusal("BAD_REQUEST", f"There is no hand {hand}: the last one dealt is hand {hands}.")
    if earlier >= MOST_DISPUTES:
        raise Refusal("LIMIT_REACHED", f"A seat may file {MOST_DISPUTES} disputes at one table.")
