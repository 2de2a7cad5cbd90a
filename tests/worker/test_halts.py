"""A fault in the rules halts its table, and no other."""

import pytest

from facedown.engine import Move
from facedown.table.state import Table
from facedown.wire.updates import Updates
from facedown.worker import clocks
from tests.support.api import ADMIN_TOKEN, eventually, next_update, refused


async def halted(api):
    return (await api.call("ListTables", ADMIN_TOKEN, all_live=True)).halted_table_ids


def crash(*_):
    raise KeyError("a card")


def illegal_move(table: Table, seat):
    return table.check_move(seat, Move("shrug", {}))


@pytest.mark.parametrize("fault", [crash, illegal_move])
async def test_a_clock_that_cannot_play_halts_its_table_and_does_not_spin(api, monkeypatch, fault):
    tries = []
    monkeypatch.setattr(clocks, "_default_move", lambda *given: tries.append(1) or fault(*given))
    table = await api.table(turn_seconds=1)

    assert await eventually(lambda: halted(api)) == [table.id]
    assert len(tries) < 10


async def test_an_update_that_cannot_be_built_ends_the_streams_and_the_move_still_counts(api, monkeypatch):
    table = await api.table()
    prompt = (await api.now(table, "p1")).prompt
    stream = api.as_seat("Watch", table, "p2")
    start = await next_update(stream)
    monkeypatch.setattr(Updates, "bytes_for", crash)

    moved = await api.as_seat("Act", table, "p1", prompt_id=prompt.id, text=prompt.default_move)

    assert moved.seq == start.seq + 1
    with refused("INTERNAL", "TABLE_HALTED"):
        await next_update(stream)
    assert await eventually(lambda: halted(api)) == [table.id]
