"""Rulings and drafts in a backup and a rebuild."""

from facedown.disputes.store import Disputes
from facedown.host.sections import all_sections
from facedown.store import backup as backups
from facedown.store.names import stream_key
from facedown.v1.audit_service_pb2 import DISPUTE_STATE_OPEN, DISPUTE_STATE_RULED, VERDICT_STATUS_PASSED
from tests.disputes.steps import backed_up, listed, read, report, restore, rule
from tests.support.api import ADMIN_TOKEN
from tests.support.audit_calls import dispute


async def test_a_backup_has_version_2_once_it_holds_a_ruling_and_gives_all_back(api, jobs, store, log):
    table = await api.table()
    ruled, still_open = await dispute(api, table, "p1"), await dispute(api, table, "p2")
    await jobs()
    assert (await backed_up(log)).manifest.version == 1
    first = await rule(api, ruled, note="No.", request_id="once")
    await rule(api, ruled, upheld=True, void_result=True)
    answer, backup = await read(api, ruled, table.tokens["p1"]), await backed_up(log)
    assert backup.manifest.version == 2

    await restore(log, store, backup)

    assert await read(api, ruled, table.tokens["p1"]) == answer
    assert await rule(api, ruled, note="No.", request_id="once") == first
    assert await listed(api, state=DISPUTE_STATE_OPEN) == [still_open.id]
    await api.call("CloseTable", table.owner, table_id=table.id)
    await jobs()
    assert (await report(api, ruled, ADMIN_TOKEN)).verdict.status == VERDICT_STATUS_PASSED


async def test_a_ruling_whose_table_was_left_out_of_the_backup_is_not_counted(api, store, log):
    lost, kept = await api.table(), await api.table()
    await rule(api, await dispute(api, lost, "p1"))
    await dispute(api, kept, "p1")
    store.xdel(stream_key(lost.id, "log"), "2-0")

    await restore(log, store, await backed_up(log))

    assert await Disputes(log.servers).count_open() == 1


async def test_rebuild_gives_back_the_lists_and_the_drafts(api, jobs, store, log):
    table = await api.table()
    ruled = await dispute(api, table, "p1")
    await jobs()
    await rule(api, ruled)
    waiting = await dispute(api, table, "p2")
    drafts = store.hgetall(stream_key(table.id, "drafts"))
    sets = [
        key for name in ("disputes", "ruled", "unreported", "drafts") for key in store.keys(f"*}}:{name}")
    ]
    before = {key: store.zrange(key, 0, -1) for key in sets}
    store.delete(stream_key(table.id, "drafts"))
    for key in sets:
        store.set(key, "not a sorted set")

    await backups.rebuild_all(all_sections(log))

    assert len(sets) == 4 and {key: store.zrange(key, 0, -1) for key in sets} == before
    assert store.hgetall(stream_key(table.id, "drafts")) == drafts
    assert await listed(api, state=DISPUTE_STATE_RULED) == [ruled.id]
    assert await listed(api, state=DISPUTE_STATE_OPEN) == [waiting.id]
