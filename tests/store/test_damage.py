"""A table whose log cannot be folded, and a hint that never comes."""

import json

import pytest
from structlog.testing import capture_logs

from facedown.engine.games import GAMES
from facedown.store.names import index_key, shard_of, stream_key
from facedown.table import fairness
from tests.store.steps import next_move, on, until, watching
from tests.support.api import next_update, refused

pytestmark = on("standalone")


def halted():
    return refused("INTERNAL", "TABLE_HALTED")


@pytest.fixture
def server(deployment):
    return deployment.servers[0]


def is_listed_as_halted(server, table):
    return server("ZSCORE", index_key(shard_of(table.id), "halted"), table.id) is not None


def append_chained(server, log, *beside, **fields):
    """An event with a true hash, such as only a host could write."""
    entries = [fields for _, fields in server("XRANGE", log, "-", "+")]
    secret = bytes.fromhex(json.loads(entries[0][3])["action"]["secret"])
    seq, last = len(entries) + 1, entries[-1]
    event = json.dumps(
        {"v": 1, "seq": seq, "at": json.loads(last[3])["at"], "cause": "player"} | fields
    ).encode()
    link = fairness.link(secret, bytes.fromhex(last[1].decode()), event)
    server("XADD", log, f"{seq}-0", "hash", link.hex(), "event", event, *beside)


DAMAGE = {
    "a wrong hash": lambda server, log: server("XADD", log, "5-0", "hash", "00" * 32, "event", "{}"),
    "no event": lambda server, log: server("XADD", log, "5-0", "colour", "blue"),
    "a missing event": lambda server, log: server("XDEL", log, "2-0"),
    "not a stream": lambda server, log: server("SET", log, "words"),
    "an illegal move": lambda server, log: append_chained(
        server, log, seat="p1", action={"type": "moved", "move": "win"}
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_corrupt_log_halts_its_table_and_no_other(server, start_worker, damage):
    api = await start_worker()
    table, sound = await api.table(), await api.table()
    move, sound_move = await next_move(api, table), await next_move(api, sound)

    DAMAGE[damage](server, stream_key(table.id, "log"))
    cold = await start_worker()
    with capture_logs() as lines, halted():
        await move(cold)

    assert [line["table"] for line in lines if line["event"] == "table halted"] == [table.id]
    await until(lambda: is_listed_as_halted(server, table))
    assert (await sound_move(cold)).seq == 5 and not is_listed_as_halted(server, sound)


async def test_the_watchers_of_a_table_that_halts_are_told(server, api):
    table = await api.table()
    stream = await watching(api, table)

    DAMAGE["a wrong hash"](server, stream_key(table.id, "log"))

    with halted():
        await next_update(stream)


async def test_an_append_to_a_damaged_key_writes_nothing(server, api):
    table = await api.table()
    move = await next_move(api, table)
    server("SET", stream_key(table.id, "requests"), "words")

    with halted():
        await move()

    assert server("XLEN", stream_key(table.id, "log")) == 4


async def test_a_fold_that_raises_halts_its_table_until_the_code_is_mended(server, start_worker, monkeypatch):
    api = await start_worker()
    table, sound = await api.table("cockroach"), await api.table("cosmic")
    move, sound_move = await next_move(api, table), await next_move(api, sound)

    def play(*_):
        raise KeyError("the hidden card")

    with monkeypatch.context() as patch:
        patch.setattr(GAMES["cockroach"], "play", play)
        with halted():
            await move()
        assert (await sound_move()).seq == 5

    await until(lambda: is_listed_as_halted(server, table))
    assert (await move(await start_worker())).seq == 5


@pytest.mark.parametrize("beside", [(), ("colour", "blue")], ids=["alone", "with a new field"])
async def test_an_event_of_a_newer_version_is_unavailable_and_halts_nothing(server, api, beside):
    table = await api.table()
    stream, move = await watching(api, table), await next_move(api, table)

    append_chained(server, stream_key(table.id, "log"), *beside, v=3, action={"type": "danced"})

    for call in (move, lambda: api.now(table), lambda: next_update(stream)):
        with refused("UNAVAILABLE", "NEWER_LOG"):
            await call()
    assert not is_listed_as_halted(server, table)


async def test_the_last_event_is_shown_though_its_hint_is_lost(server, start_worker):
    api, other = await start_worker(), await start_worker()
    table = await api.table()
    stream = await watching(other, table)
    await until(lambda: server("SCARD", stream_key(table.id, "followers")))

    server("ACL", "SETUSER", "facedown", "-publish")
    try:
        closed = await api.call("CloseTable", table.owner, table_id=table.id)
    finally:
        server("ACL", "SETUSER", "facedown", "+publish")

    last = await next_update(stream)
    assert last.over and last.hash == closed.hash
