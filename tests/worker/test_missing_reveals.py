"""A full table at which p3 does not reveal its entropy."""

from hashlib import sha256

import pytest

from facedown.engine import Generator
from facedown.engine.games import GAMES
from facedown.table import fairness
from facedown.v1 import table_pb2 as pb
from facedown.wire.games import read_view
from tests.support.api import refused
from tests.worker.test_clocks import closed_for, until

ENTROPY = {"p1": b"1" * 16, "p3": b"3" * 16}


async def waiting_for_p3(api, allowing=("p1", "p3"), **fields):
    """p2 sends no entropy, so it has no say."""
    table = await api.table(joining=0, **fields)
    for seat in ("p1", "p2", "p3"):
        sent = sha256(ENTROPY[seat]).digest() if seat in ENTROPY else b""
        await api.join(table, entropy_hash=sent, allow_missing_reveal=seat in allowing)
    await api.as_seat("RevealEntropy", table, "p1", entropy=ENTROPY["p1"])
    return table


async def test_the_game_starts_after_the_wait_without_that_entropy(start_worker):
    api = await start_worker(reveal_seconds=3)
    table = await waiting_for_p3(api)

    started = (await until(api, table, "started"))[-1]

    assert [(each.kind, each.seat) for each in started.happenings[:2]] == [
        ("entropy-left-out", "p3"),
        ("started", ""),
    ]
    assert [player.entropy_left_out for player in started.table.players] == [False, False, True]
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "left out"):
        await api.as_seat("RevealEntropy", table, "p3", entropy=ENTROPY["p3"])
    hand = read_view((await api.now(table, "p3")).view)["hand"]
    await api.call("CloseTable", table.owner, table_id=table.id)
    seed = fairness.seed((await api.now(table)).table.secret, [ENTROPY["p1"], b"", b""])
    game = GAMES["cockroach"](3, GAMES["cockroach"].read_options({}), Generator(seed))
    game.start()
    assert hand == game.position()["seats"][2]["hand"]


@pytest.mark.parametrize(
    "fields", [{"allowing": ["p1"]}, {"allowing": ["p3"]}, {"strict_deal": True}], ids=str
)
async def test_it_closes_unless_the_table_and_every_sender_allow_it(start_worker, fields):
    api = await start_worker(reveal_seconds=3)
    assert await closed_for(api, await waiting_for_p3(api, **fields)) == "unrevealed"


@pytest.mark.parametrize(
    ("is_strict", "state"), [(False, pb.TABLE_STATE_PLAYING), (True, pb.TABLE_STATE_CLOSED)]
)
async def test_leaving_before_revealing_is_not_waited_for_and_frees_no_seat(api, is_strict, state):
    table = await waiting_for_p3(api, strict_deal=is_strict)

    await api.as_seat("LeaveTable", table, "p3")

    now = (await api.now(table)).table
    assert (now.state, now.players[2].presence) == (state, pb.PRESENCE_LEFT)
