"""A table gets the earliest version of the rules that has its options, so that older workers can share it."""

import json

import pytest

from facedown.engine.cosmic import Cosmic
from facedown.records.record import Record
from facedown.store.names import stream_key
from tests.audit.make_records import FOLDER
from tests.support.api import ADMIN_TOKEN, kinds, refused
from tests.support.scribe import SHORT


def created(store, table_id):
    ((_, fields),) = store.xrange(stream_key(table_id, "log"), count=1)
    return json.loads(fields[b"event"])["action"]


async def rematch_of(api, table):
    await api.call("CloseTable", ADMIN_TOKEN, table_id=table.id)
    return (await api.call("Rematch", table.owner, table_id=table.id)).table


@pytest.mark.parametrize("off", [{}, {"redeal_powers": False, "handicap": {"chips": {}}}])
async def test_a_table_without_newer_options_is_stored_as_the_first_release_stored_it(api, store, off):
    released = json.loads(next(iter(Record((FOLDER / "cosmic.jsonl").read_text()))).data)["action"]
    table = await api.table("cosmic", options={"cosmic": SHORT["cosmic"] | off})

    for table_id in (table.id, (await rematch_of(api, table)).id):
        stored = created(store, table_id)
        assert stored["rules"] == 1
        assert json.dumps(stored["options"]) == json.dumps(released["options"])


@pytest.mark.parametrize("option", [{"redeal_powers": True}, {"handicap": {"chips": {"clone": 5}}}])
async def test_a_newer_option_gives_a_table_and_its_rematch_version_2(api, store, option):
    table = await api.table("cosmic", options={"cosmic": option})
    assert created(store, table.id)["rules"] == (await rematch_of(api, table)).rules_version == 2


async def test_only_a_worker_that_knows_version_2_reads_such_a_table(start_worker, monkeypatch):
    first = await start_worker()
    table = await first.table("cosmic", options={"cosmic": {"redeal_powers": True}})

    with monkeypatch.context() as older:
        older.setattr(Cosmic, "latest_rules", 1)
        with refused("UNAVAILABLE", "NEWER_LOG", "newer version"):
            await (await start_worker()).now(table)

    assert "power-dealt" in kinds(await (await start_worker()).history(table))
