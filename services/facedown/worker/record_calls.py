"""The RPCs that export, replay, share and sign a table's log."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager

from facedown.audit.checks import Audit
from facedown.engine.choices import shown
from facedown.records.json_lines import Unreadable
from facedown.records.record import entry_line, header_line
from facedown.table.events import Entry, version_of
from facedown.table.fold import Change
from facedown.table.refusals import BrokenLog, Refusal
from facedown.v1 import audit_service_pb2 as pb
from facedown.wire.steps import ALL_CARDS, SPECTATOR, step_of
from facedown.wire.tables import table_message
from facedown.wire.updates import TABLE_NEWS
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.folding import paced_entries
from facedown.worker.limits import Quota
from facedown.worker.record_access import check_may_read, ended_record, open_record
from facedown.worker.scheduler import Scheduler
from facedown.worker.uploads import read_upload

PAGE = 128 << 10  # bytes of a response, roughly
REPLAYS_AT_ONCE = 16  # for one client: each holds a record in memory


class RecordCalls:
    def __init__(self, worker: WorkerContext) -> None:
        self._worker, self._log, self._scheduler = worker, worker.rooms.log, worker.rooms.scheduler
        self._replays = Quota("exports and replays", REPLAYS_AT_ONCE)

    async def export_record(self, request: pb.ExportRecordRequest, caller: Caller) -> AsyncIterator[bytes]:
        with self._reading(caller):
            last = await open_record(self._worker, request.table_id, caller)
            lines = header_line(request.table_id, await self._version(request.table_id))
            async for entry in self._entries(request.table_id, last):
                if len(lines) > PAGE:
                    yield pb.ExportRecordResponse(lines=lines).SerializeToString()
                    lines = ""
                lines += entry_line(entry)
            yield pb.ExportRecordResponse(lines=lines).SerializeToString()

    async def replay_record(self, request: pb.ReplayRecordRequest, caller: Caller) -> AsyncIterator[bytes]:
        with self._reading(caller):
            table_id, entries = await self._source(request, caller)
            audit, opening = Audit(table_id), pb.ReplayRecordResponse()
            async for change in _in_slices(self._scheduler, audit.walk(entries)):
                # Noted as it changes, since a fault may leave the table half changed.
                if audit.table.over or any(each.kind in TABLE_NEWS for each in change.happenings):
                    opening.table.CopyFrom(table_message(audit.table))
            opening.verdict.CopyFrom(audit.verdict().message())
            if request.HasField("record"):
                own_keys = await self._worker.rooms.keys.public_keys()
                opening.host_key_is_known = opening.table.host_key.hex() in own_keys
            seats = [player.seat for player in opening.table.players]
            if seats and request.viewer not in (ALL_CARDS, SPECTATOR, *seats):
                viewers = f"a seat from p1 to {seats[-1]}, 'spectator' or empty"
                raise Refusal("BAD_REQUEST", f"The viewer is {viewers}, not {shown(request.viewer)}.")
            yield opening.SerializeToString()
            async for page in _pages(self._scheduler, Audit(table_id), entries, request):
                yield page

    async def get_verdict(self, request: pb.GetVerdictRequest, caller: Caller) -> pb.GetVerdictResponse:
        table_id = request.table_id
        with self._reading(caller):
            self._worker.limits.count("replays", caller)
            has_ended = await self._has_ended(table_id, caller)
            if not has_ended or await self._log.is_at(table_id, "audits", confirm=True):
                why = "The table waits for its audit." if has_ended else "The table has not ended."
                return pb.GetVerdictResponse(
                    verdict=pb.Verdict(status=pb.VERDICT_STATUS_PENDING, summary=why)
                )
            audit = Audit(table_id)
            async for _ in _in_slices(
                self._scheduler, audit.walk([entry async for entry in self._entries(table_id)])
            ):
                pass
            return pb.GetVerdictResponse(verdict=audit.verdict().message())

    async def share_record(self, request: pb.ShareRecordRequest, caller: Caller) -> pb.ShareRecordResponse:
        self._worker.limits.count("replays", caller)
        await ended_record(self._worker, request.table_id, caller)
        return pb.ShareRecordResponse(share_token=self._worker.credentials.share_token(request.table_id))

    async def sign_head(self, request: pb.SignHeadRequest, caller: Caller) -> pb.SignHeadResponse:
        self._worker.limits.count("replays", caller)
        async with self._worker.present(request.table_id, caller) as table:
            caller.require(table, "seat")
            key, seq, head = table.created.host_key, table.seq, table.hash
        signature = await self._worker.rooms.keys.sign(key, request.table_id, seq, head)
        return pb.SignHeadResponse(seq=seq, hash=head, signature=signature)

    @contextmanager
    def _reading(self, caller: Caller) -> Iterator[None]:
        self._replays.take(caller.address)
        try:
            yield
        except Unreadable as fault:
            raise Refusal("BAD_REQUEST", f"The record cannot be read. {fault}") from None
        except BrokenLog as fault:
            raise Refusal("TABLE_HALTED", f"The table's log cannot be read. {fault}") from None
        finally:
            self._replays.give_back(caller.address)

    async def _version(self, table_id: str) -> int:
        try:
            with self._worker.rooms.enter(table_id) as room:
                async with room.present() as table:
                    return table.version
        except Refusal as refusal:
            if refusal.reason != "TABLE_HALTED":
                raise
        entries, _ = await self._log.readable_entries(table_id)
        return max(map(version_of, entries), default=1)

    async def _has_ended(self, table_id: str, caller: Caller) -> bool:
        try:
            async with self._worker.present(table_id, caller) as table:
                check_may_read(self._worker, table, caller)
                return table.over
        except Refusal as refusal:
            if refusal.reason == "TABLE_HALTED" and caller.is_admin:
                return True
            raise

    async def _source(self, request: pb.ReplayRecordRequest, caller: Caller) -> tuple[str, Iterable[Entry]]:
        if request.HasField("record"):
            self._worker.limits.count("replays", caller)
            record = await read_upload(request.record, self._scheduler)
            return record.table_id, record
        last = await open_record(self._worker, request.table_id, caller)
        return request.table_id, [entry async for entry in self._entries(request.table_id, last)]

    async def _entries(self, table_id: str, last: int | None = None) -> AsyncIterator[Entry]:
        async for entry in paced_entries(self._log, self._scheduler, table_id):
            yield entry
            if entry.seq == last:
                return


async def _pages(
    scheduler: Scheduler, audit: Audit, entries: Iterable[Entry], request: pb.ReplayRecordRequest
) -> AsyncIterator[bytes]:
    page = b""
    async for change in _in_slices(scheduler, audit.walk(entries)):
        if 0 < request.until_seq < change.entry.seq:
            break
        if change.entry.seq > request.after_seq:
            step = step_of(audit.table, change, request.viewer)
            page += pb.ReplayRecordResponse(steps=[step]).SerializeToString()  # repeated fields add up
        if len(page) > PAGE:
            yield page
            page = b""
    if page:
        yield page


async def _in_slices(scheduler: Scheduler, changes: Iterator[Change]) -> AsyncIterator[Change]:
    try:
        for change in changes:
            yield change
            await scheduler.pace()
    except Refusal as newer:  # a newer worker would not help with an uploaded file
        raise Unreadable(newer.message) from None
