"""The filters of ListTables."""

from facedown.host.sections import all_sections
from facedown.store.backup import rebuild_all
from facedown.store.names import index_key, shard_of
from facedown.v1.table_pb2 import TABLE_STATE_FINISHED
from facedown.worker import table_lists
from tests.support.api import ADMIN_TOKEN, outcome


async def ids(client, **filters):
    return {table.id for table in (await client.list_tables(**filters)).tables}


async def test_tables_are_listed_by_game_and_state(api, client, store):
    made = {}
    for game in "cockroach", "cosmic":
        made[game, "open"] = await api.table(game, joining=1, listed=True)
        made[game, "revealing"] = await api.table(game, joining=2, listed=True)
        await api.join(made[game, "revealing"], entropy_hash=bytes(32))
        made[game, "playing"] = await api.table(game, listed=True)
    unlisted, closed = await api.table(), await api.table(listed=True)
    await api.call("CloseTable", closed.owner, table_id=closed.id)

    for _ in "as written", "as rebuilt":
        for (game, state), table in made.items():
            assert await ids(client, game=game, state=state) == {table.id}
        assert await ids(client) == {made["cockroach", "open"].id, made["cosmic", "open"].id}
        assert await ids(client, game="cosmic") == {made["cosmic", "open"].id}
        assert await ids(client, state="playing") == {
            made["cockroach", "playing"].id,
            made["cosmic", "playing"].id,
        }
        for_admin = await ids(client, game="cockroach", state="playing", all_live=True, token=ADMIN_TOKEN)
        assert for_admin == {made["cockroach", "playing"].id, unlisted.id}
        store.delete(*store.keys("*:listed-*"))
        await rebuild_all(all_sections(api.worker.host.rooms.log))

    assert await outcome(api.call("ListTables", state=TABLE_STATE_FINISHED)) == "BAD_REQUEST"
    assert await outcome(api.call("ListTables", game="chess")) == "BAD_OPTIONS"


async def test_short_pages_lose_no_table(api, monkeypatch):
    monkeypatch.setattr(table_lists, "MOST_SCANNED", 3)
    games = ["cosmic", *["cockroach"] * 7, "cosmic", "cosmic", "cosmic", "cockroach"]
    tables = [await api.table(game, joining=0, listed=True) for game in games]
    pages = [await api.call("ListTables", game="cosmic", page_size=2)]
    while token := pages[-1].next_page_token:
        pages.append(await api.call("ListTables", game="cosmic", page_size=2, page_token=token))
    due = [table.id for table, game in zip(tables, games, strict=True) if game == "cosmic"]
    assert sorted(table.id for page in pages for table in page.tables) == sorted(due)
    assert min(len(page.tables) for page in pages) == 0 and max(len(page.tables) for page in pages) <= 2


async def test_a_table_that_an_older_worker_has_ended_is_unlisted(api, client, store):
    table = await api.table(listed=True)
    await api.call("CloseTable", table.owner, table_id=table.id)
    store.zadd(key := index_key(shard_of(table.id), "listed-playing"), {table.id: 1})
    assert await ids(client, state="playing") == set()
    assert not store.exists(key)
