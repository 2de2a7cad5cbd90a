"""The jobs of an ended table: audit it, add its result, archive it, and later drop its log from Redis."""

from functools import partial

import structlog

from facedown.archive.files import OtherHistory
from facedown.audit.checks import Audit
from facedown.club.results.endings import Ending
from facedown.club.results.entries import Result
from facedown.club.results.stream import Results
from facedown.store.queues import Job
from facedown.table.events import Entry
from facedown.table.refusals import Refusal
from facedown.table_store.archive_readers import archives_in_use
from facedown.table_store.log import Stage, TableLog
from facedown.table_store.refused import refused_json

logger = structlog.get_logger()


class EndedTables:
    def __init__(self, log: TableLog) -> None:
        self._log, self._archive = log, log.archive
        self._results = Results(log.servers)
        self._has_warned = self._archive_fails = False

    def jobs(self, retention_seconds: int) -> list[Job]:
        return [*self.archiving(), *self.dropping(retention_seconds)]

    def archiving(self) -> list[Job]:
        audit = Job("audits", partial(self._audit, stage="audits"))
        archive = Job("passed", partial(self._audit, stage="passed"), can_run=self._can_archive)
        return [audit, archive] if self._archive else [audit]

    def dropping(self, retention_seconds: int) -> list[Job]:
        return (
            [Job("archived", self._drop, retention_seconds * 1000, self._may_drop)] if self._archive else []
        )

    async def _audit(self, table_id: str, stage: Stage) -> None:
        """Audit the log and archive it. One that passed earlier is audited again, as it may have changed."""
        if (sound := await self._sound_log(table_id, stage)) is None:
            return
        entries, result = sound
        if result:  # before the table leaves the queue, so that no crash loses it
            await self._results.add(result)
        reached: Stage = "passed"
        try:
            if self._archive:
                await self._archive.put(table_id, entries)
                reached = "archived"
        except OtherHistory:
            await self._fail(table_id, stage, "the archive holds another history of it")
            return
        except Refusal as refusal:
            logger.error("a table cannot be archived", table=table_id, why=refusal.message)
        if reached == "archived":
            await self._log.repeat_erasures(table_id)
        if reached != stage:
            await self._log.move_on(table_id, stage, reached)

    async def _drop(self, table_id: str) -> None:
        assert self._archive is not None
        entries, _ = await self._log.readable_entries(table_id)
        refused = await self._log.refused(table_id)
        if await self._archive.verify_and_sync(table_id, entries, refused_json(refused)):
            await self._log.repeat_erasures_of_refused(table_id)
            await self._log.move_on(table_id, "archived", "dropped")
        else:
            logger.warning("an archived record differs from its log, which is audited again", table=table_id)
            await self._log.move_on(table_id, "archived", "audits")

    async def _sound_log(self, table_id: str, stage: Stage) -> tuple[list[Entry], Result | None] | None:
        entries, is_whole = await self._log.readable_entries(table_id)
        audit, ending = Audit(table_id), Ending()
        try:
            for change in audit.walk(entries):
                ending.note(audit.table, change)
            if audit.verdict().status == "passed" and is_whole:
                return entries, ending.result(audit.table, self._log.clock(table_id).now())
        except Refusal:
            raise  # a newer version's jobs will take it
        except Exception as error:
            logger.error("the rules broke down in an audit", table=table_id, exc_info=error)
        # The reason may name a card, so it is left to `facedown audit`.
        await self._fail(table_id, stage, f"event {audit.verdict().events + 1} is missing or fails")
        return None

    async def _fail(self, table_id: str, stage: Stage, why: str) -> None:
        if await self._log.move_on(table_id, stage, "failed"):
            logger.error(
                "AUDIT FAILED", table=table_id, why=why, see=f"facedown audit {table_id} --server ..."
            )

    async def _may_drop(self) -> bool:
        """Logs may leave Redis only while there are workers, and all of them read the jobs' archive."""
        in_use = await archives_in_use(self._log.servers)
        may = in_use == {await self._archive_id()}
        if in_use and not may and not self._has_warned:
            logger.warning("nothing is dropped from Redis: not every worker reads the jobs' archive")
        self._has_warned = bool(in_use) and not may
        return may

    async def _can_archive(self) -> bool:
        return await self._archive_id() is not None

    async def _archive_id(self) -> str | None:
        try:
            identity = await self._archive.identity() if self._archive else None
        except Refusal as refusal:
            if not self._archive_fails:
                logger.error("tables wait in Redis until the archive can be used", why=refusal.message)
            identity = None
        self._archive_fails = identity is None
        return identity
