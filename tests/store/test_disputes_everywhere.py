"""A dispute from its filing to its ruling, on the kinds of Redis that have several servers."""

import io

from facedown.host.sections import all_sections
from facedown.store import backup as backups
from facedown.store.backup_file import Backup
from facedown.table_store.log import TableLog
from facedown.v1.audit_service_pb2 import DISPUTE_STATE_OPEN, DISPUTE_STATE_RULED, VERDICT_STATUS_PASSED
from tests.disputes.steps import listed, newest_first, read, rule
from tests.store.steps import on
from tests.support.audit_calls import dispute


@on("sentinel", "cluster")
async def test_disputes_are_ruled_restored_and_completed(deployment, servers, start_worker, jobs):
    api, sections = await start_worker(replicas=1), all_sections(TableLog(servers))
    tables = [await api.table() for _ in range(6)]
    filed = [await dispute(api, table, "p1") for table in tables]
    await jobs()
    ruled = [await rule(api, each, upheld=True) for each in filed[:3]]

    await backups.back_up(servers, sections, file := io.BytesIO())
    deployment.empty()
    await backups.restore(servers, sections, Backup(file))
    await backups.rebuild_all(sections)
    for table in tables:
        await api.call("CloseTable", table.owner, table_id=table.id)
    await jobs()

    assert await listed(api, state=DISPUTE_STATE_RULED) == newest_first(filed[:3])
    assert await listed(api, state=DISPUTE_STATE_OPEN) == newest_first(filed[3:])
    answers = [await read(api, each, table.tokens["p1"]) for each, table in zip(filed, tables, strict=True)]
    assert [each.dispute for each in answers[:3]] == ruled
    assert {each.report.verdict.status for each in answers} == {VERDICT_STATUS_PASSED}
