"""What the jobs do. Each piece of work may be done twice, or stopped anywhere, with no harm."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog
from google.protobuf.json_format import MessageToJson

from facedown.audit.checks import Audit
from facedown.audit.reports import write_report
from facedown.log import stages
from facedown.log.archive import Clash, archives_in_use
from facedown.log.disputes import Disputes
from facedown.log.names import Stage
from facedown.log.stages import Queue
from facedown.log.tables import Log
from facedown.table.events import Entry
from facedown.table.refusals import BrokenLog, Refusal

AT_ONCE = 16  # tables in memory; their reads and writes share Redis's fsyncs

logger = structlog.get_logger()


class Work:
    def __init__(self, log: Log, retention_seconds: int) -> None:
        self._log, self._servers, self._archive = log, log.servers, log.archive
        self._disputes = Disputes(log.servers)
        self._retention = retention_seconds * 1000
        self._is_held_up = False

    async def due(self) -> dict[Queue, list[str]]:
        """What there is to do, the most urgent first."""
        due: dict[Queue, list[str]] = {}
        due["unreported"] = await stages.waiting(self._servers, "unreported")
        due["audits"] = await stages.waiting(self._servers, "audits")
        if self._archive:
            passed = await stages.waiting(self._servers, "passed")
            due["passed"] = passed if passed and await self._archive_id() else []
            expired = await stages.waiting(self._servers, "archived", self._retention)
            due["archived"] = expired if expired and await self._may_drop() else []
        return due

    async def do(self, queue: Queue, items: list[str]) -> None:
        """An item that cannot be done now stays in its queue."""
        steps: dict[Queue, Callable[[str], Awaitable[None]]] = {
            "unreported": self._report,
            "audits": lambda table_id: self._audit(table_id, "audits"),
            "passed": lambda table_id: self._audit(table_id, "passed"),
            "archived": self._drop,
        }
        if queue == "archived" and not await self._may_drop():
            return
        room = asyncio.Semaphore(AT_ONCE)

        async def attempt(item: str) -> None:
            async with room:
                try:
                    await steps[queue](item)
                except Refusal as refusal:
                    logger.warning("a job is put off", queue=queue, item=item, why=refusal.message)
                except Exception as error:
                    logger.error(
                        "a job failed, and will be tried again", queue=queue, item=item, exc_info=error
                    )

        await asyncio.gather(*map(attempt, await stages.claim(self._servers, queue, items)))

    async def _audit(self, table_id: str, stage: Stage) -> None:
        """What goes into the archive is what has just passed, so a table that waited is audited again."""
        if (entries := await self._sound_log(table_id, stage)) is None:
            return
        reached: Stage = "passed"
        try:
            if self._archive:
                await self._archive.put(table_id, entries)
                reached = "archived"
        except Clash:
            await self._fail(table_id, stage, "the archive holds another history of it")
            return
        except Refusal as refusal:
            logger.error("a table cannot be archived", table=table_id, why=refusal.message)
        if reached != stage:
            await stages.move_on(self._servers, table_id, stage, reached)

    async def _drop(self, table_id: str) -> None:
        assert self._archive is not None
        entries, _ = await self._read(table_id)
        refused = await self._log.refused(table_id)
        if await self._archive.secure(table_id, entries, refused):
            await stages.move_on(self._servers, table_id, "archived", "dropped")
        else:
            logger.warning("an archived record differs from its log, which is audited again", table=table_id)
            await stages.move_on(self._servers, table_id, "archived", "audits")

    async def _report(self, dispute_id: str) -> None:
        if (dispute := await self._disputes.get(dispute_id)) is None:
            return
        table_id = dispute.table_id
        refused = (await self._log.refused(table_id)).get(dispute.seat, [])
        entries, _ = await self._read(table_id)
        report = write_report(dispute, entries, refused, self._log.clock(table_id).now())
        await self._disputes.keep_report(dispute_id, MessageToJson(report, indent=None))
        logger.info("dispute reported", dispute=dispute_id)

    async def _sound_log(self, table_id: str, stage: Stage) -> list[Entry] | None:
        entries, is_whole = await self._read(table_id)
        audit = Audit(table_id)
        try:
            if audit.run(entries).status == "passed" and is_whole:
                return entries
        except Refusal:
            raise  # a newer version's jobs will take it
        except Exception as error:
            logger.error("the rules broke down in an audit", table=table_id, exc_info=error)
        # The reason may name a card, so it is left to `facedown audit`.
        await self._fail(table_id, stage, f"event {audit.verdict().events + 1} is missing or fails")
        return None

    async def _read(self, table_id: str) -> tuple[list[Entry], bool]:
        """The log as far as it can be read, and whether that is all."""
        entries = []
        try:
            async for entry in self._log.entries(table_id):
                entries.append(entry)
        except BrokenLog:
            return entries, False
        return entries, True

    async def _fail(self, table_id: str, stage: Stage, why: str) -> None:
        if await stages.move_on(self._servers, table_id, stage, "failed"):
            logger.error(
                "AUDIT FAILED", table=table_id, why=why, see=f"facedown audit {table_id} --server ..."
            )

    async def _may_drop(self) -> bool:
        """Only when there are workers, and each of them reads this very archive."""
        in_use = await archives_in_use(self._servers)
        may = in_use == {await self._archive_id()}
        if in_use and not may and not self._is_held_up:
            logger.warning("nothing is dropped from Redis: not every worker reads the jobs' archive")
        self._is_held_up = bool(in_use) and not may
        return may

    async def _archive_id(self) -> str | None:
        with suppress(Refusal):
            return await self._archive.identity() if self._archive else None
        return None
