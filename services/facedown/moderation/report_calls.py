"""The RPCs by which a player reports another, and the admin deals with that."""

from facedown.moderation.ids import new_id
from facedown.moderation.messages import category, report_message
from facedown.moderation.reports import ABOUT, ALL, BY, OPEN, Filed, PlayerReport, PlayerReports
from facedown.players.device_writes import DeviceWrites
from facedown.players.directory import Directory, known
from facedown.players.fold import Player
from facedown.players.holdings import TEXT_KINDS
from facedown.store import indexes
from facedown.store.names import is_stream_id
from facedown.table.events import is_table_id
from facedown.table.refusals import Refusal
from facedown.v1 import moderation_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.limits import one_line
from facedown.worker.pages import Page
from facedown.worker.player_tables import PlayerTables

LONGEST_NOTE = 1000
MOST_OPEN = 20  # reports by one player
MOST_LINES = 200  # of chat, shown with a report


class ReportCalls:
    def __init__(self, worker: WorkerContext, directory: Directory) -> None:
        self._worker, self._directory, self._tables = worker, directory, PlayerTables(worker)
        self._reports, self._writes = (
            PlayerReports(directory.streams.servers),
            DeviceWrites(worker, directory),
        )

    async def report_player(self, request: pb.ReportPlayerRequest, caller: Caller) -> pb.ReportPlayerResponse:
        reporter, _ = await self._directory.subject("", caller)
        self._writes.count(caller)
        self._worker.limits.count("replays", caller)
        report = await self._checked(request, reporter)
        content = report.model_dump_json(exclude={"at"}).encode()
        credentials, scope = self._worker.credentials, f"report by {reporter}"
        report_id, asked = new_id(credentials, report.player, scope, request.request_id, content)
        waiting = len(await self._reports.of_player(BY, reporter, OPEN))

        def decide(earlier: PlayerReport | None, _: int) -> Filed | None:
            if waiting >= MOST_OPEN:
                raise Refusal("LIMIT_REACHED", f"{MOST_OPEN} of your reports are still waiting for the host.")
            return None if earlier else Filed(report=report)

        await self._reports.write(report_id, decide, asked)
        if None in [await self._directory.generation(each) for each in (report.player, reporter)]:
            await self._reports.erase_words(report_id)  # that player's erasure may have missed it
        return pb.ReportPlayerResponse(report_id=report_id)

    async def list_player_reports(
        self, request: pb.ListPlayerReportsRequest, caller: Caller
    ) -> pb.ListPlayerReportsResponse:
        caller.require_admin()
        page, index = Page.of(request), OPEN if request.only_open else ALL
        if request.player_id:
            known(await self._directory.cache.read(request.player_id))
            found = await self._reports.of_player(ABOUT, request.player_id, index)
        else:
            found = await indexes.newest(self._reports.servers, index, page.size + 1, page.before)
        ids, token = page.cut(found)
        reports = [
            await report_message(self._directory, each, report)
            for each in ids
            if (report := (await self._reports.load(each)).state)
        ]
        return pb.ListPlayerReportsResponse(reports=reports, next_page_token=token)

    async def get_player_report(
        self, request: pb.GetPlayerReportRequest, caller: Caller
    ) -> pb.GetPlayerReportResponse:
        caller.require_admin()
        report = _found((await self._reports.load(_checked_id(request.report_id))).state)
        written = await self._tables.texts(report.table, report.player) if report.table else []
        last_lines = {each.seq for each in [each for each in written if each.kind == "chatted"][-MOST_LINES:]}
        texts = [
            pb.WrittenText(seq=seq, kind=TEXT_KINDS[kind], text=words)
            for seq, kind, words in written
            if kind == "joined" or seq in last_lines
        ]
        message = await report_message(self._directory, request.report_id, report)
        return pb.GetPlayerReportResponse(report=message, texts=texts)

    async def close_player_report(
        self, request: pb.ClosePlayerReportRequest, caller: Caller
    ) -> pb.ClosePlayerReportResponse:
        caller.require_admin()
        resolution = one_line(request.resolution, "resolution", LONGEST_NOTE)
        report = _found(await self._reports.close(_checked_id(request.report_id), resolution))
        message = await report_message(self._directory, request.report_id, report)
        return pb.ClosePlayerReportResponse(report=message)

    async def _checked(self, request: pb.ReportPlayerRequest, reporter: str) -> PlayerReport:
        player_id, table_id, what = request.player_id, request.table_id, category(request.category)
        if not (note := one_line(request.note, "note", LONGEST_NOTE)) and what == "other":
            raise Refusal("BAD_REQUEST", "Say in the note what the report is about.")
        if player_id == reporter:
            raise Refusal("BAD_REQUEST", "That player is you.")
        if not isinstance(known(await self._directory.cache.read(player_id)), Player):
            raise Refusal("WRONG_STATE", "That player has been deleted.")
        if table_id and not (is_table_id(table_id) and await self._tables.texts(table_id, player_id)):
            raise Refusal("BAD_REQUEST", "That player has not sat at that table.")
        at = self._directory.now(player_id)
        return PlayerReport(
            player=player_id, reporter=reporter, category=what, table=table_id, at=at, note=note
        )


def _checked_id(report_id: str) -> str:
    if not is_stream_id(report_id):
        _found(None)
    return report_id


def _found(report: PlayerReport | None) -> PlayerReport:
    if report is None:
        raise Refusal("UNKNOWN_REPORT", "There is no report with that id.")
    return report
