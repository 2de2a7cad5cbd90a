"""The jobs of an ended table, in process."""

from structlog.testing import capture_logs

from facedown.jobs.tables import EndedTables
from facedown.jobs.work import Work
from facedown.store.node import unavailable
from tests.support.audit_calls import short_game, stages


async def test_redis_failing_after_the_archive_is_written_only_puts_the_job_off(
    start_worker, store, tmp_path, monkeypatch
):
    api = await start_worker(archive=str(tmp_path))
    table, log = await short_game(api, bots=2), api.worker.host.rooms.log

    async def fail(_):
        raise unavailable("it is full")

    monkeypatch.setattr(log, "repeat_erasures", fail)
    with capture_logs() as lines:
        await Work(log.servers, EndedTables(log).archiving()).do("audits", [table.id])

    assert [(line["log_level"], line["event"]) for line in lines] == [("warning", "a job is put off")]
    assert stages(store, table) == ["audits"]
