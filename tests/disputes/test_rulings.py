"""How a dispute ends."""

import asyncio
import json

from prometheus_client import REGISTRY

from facedown.disputes import monitoring, rulings
from facedown.store.names import stream_key
from facedown.v1.audit_service_pb2 import DISPUTE_STATE_OPEN, DISPUTE_STATE_RULED
from tests.disputes.steps import listed, newest_first, read, rule, seated
from tests.support.api import ADMIN_TOKEN, eventually, refused
from tests.support.audit_calls import call, command, dispute


def said(ruling):
    return ruling.upheld, ruling.note, ruling.void_result


async def test_the_filer_is_shown_the_last_ruling_and_those_before_it(api):
    table = await api.table()
    filed, before = await dispute(api, table, "p2"), await api.now(table)
    assert filed.state == DISPUTE_STATE_OPEN and not filed.HasField("ruling")

    await rule(api, filed, note="The deal was fair.")
    await rule(api, filed, upheld=True, note="On second thoughts.")
    ruled = await rule(api, filed, upheld=True, note="And void.", void_result=True)

    assert said(ruled.ruling) == (True, "And void.", True) and ruled.state == DISPUTE_STATE_RULED
    assert list(map(said, ruled.earlier_rulings)) == [
        (False, "The deal was fair.", False),
        (True, "On second thoughts.", False),
    ]
    assert (await read(api, filed, table.tokens["p2"])).dispute == ruled
    assert (await call(api, "ListDisputes", table.tokens["p2"], table_id=table.id)).disputes == [ruled]
    assert (await api.now(table)).hash == before.hash


async def test_a_retry_on_any_worker_neither_rules_again_nor_undoes_a_later_ruling(api, start_worker):
    filed, other = await dispute(api, await api.table(), "p1"), await start_worker()
    first, *same = await asyncio.gather(*(rule(each, filed, request_id="a") for each in (api, other) * 3))
    assert same == [first] * 5 and not first.earlier_rulings

    second = await rule(other, filed, upheld=True)
    assert await rule(api, filed, request_id="a") == first
    assert await rule(api, filed, upheld=True) == second
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await rule(api, filed, request_id="a", void_result=True)
    assert (await read(api, filed, ADMIN_TOKEN)).dispute == second


async def test_rulings_made_at_once_all_stay(api, start_worker):
    filed, workers = await dispute(api, await api.table(), "p1"), (api, await start_worker())
    await asyncio.gather(*(rule(workers[number % 2], filed, note=str(number)) for number in range(6)))
    ruled = (await read(api, filed, ADMIN_TOKEN)).dispute
    assert sorted(each.note for each in (*ruled.earlier_rulings, ruled.ruling)) == list("012345")


async def test_what_cannot_be_ruled(api, monkeypatch):
    monkeypatch.setattr(rulings, "MOST_RULINGS", 2)
    table = await api.table()
    filed = await dispute(api, table, "p1")
    for token in (table.tokens["p1"], table.owner):
        with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
            await rule(api, filed, token, upheld=True)
    with refused("UNAUTHENTICATED", "MISSING_TOKEN"):
        await rule(api, filed, "")
    for dispute_id in ("", table.id, f"{table.id}-{'0' * 12}"):
        with refused("NOT_FOUND", "UNKNOWN_DISPUTE"):
            await call(api, "RuleOnDispute", ADMIN_TOKEN, dispute_id=dispute_id)
    for fields in ({"note": "x" * 1001}, {"note": "a\nb"}, {"request_id": "x" * 129}):
        with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
            await rule(api, filed, **fields)
    assert await listed(api, state=DISPUTE_STATE_OPEN) == [filed.id]

    await rule(api, filed, note="1")
    last = await rule(api, filed, note="2", request_id="last")
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await rule(api, filed, note="3")
    assert await rule(api, filed, note="2", request_id="last") == last


async def test_damaged_rulings_are_named_and_hide_no_dispute(api, store):
    table = await api.table()
    damaged, sound = await dispute(api, table, "p1"), await dispute(api, table, "p2")
    await rule(api, damaged)
    store.xadd(stream_key(damaged.id, "ruling-log"), {"hash": "00" * 32, "event": "{}"}, "2-0")

    with refused("FAILED_PRECONDITION", "WRONG_STATE", "Ruling 2 on this dispute is damaged"):
        await rule(api, damaged, upheld=True)
    assert await listed(api) == newest_first([damaged, sound])


async def test_lists_and_the_metric_tell_open_from_ruled(start_worker, monkeypatch):
    monkeypatch.setattr(monitoring, "BACKLOG_SECONDS", 0.05)
    api = await start_worker()
    tables = [await api.table() for _ in range(3)]
    filed = [await dispute(api, table, seat) for table in tables for seat in ("p1", "p1", "p2")]
    for each in filed[::2]:
        await rule(api, each)
    await rule(api, filed[0], upheld=True)

    assert await listed(api, state=DISPUTE_STATE_RULED) == newest_first(filed[::2])
    assert await listed(api, state=DISPUTE_STATE_OPEN) == newest_first(filed[1::2])
    assert await listed(api) == newest_first(filed)
    own = {"token": tables[0].tokens["p1"], "table_id": tables[0].id}
    assert await listed(api, **own, state=DISPUTE_STATE_RULED) == [filed[0].id]
    assert await listed(api, **own, state=DISPUTE_STATE_OPEN) == [filed[1].id]
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await listed(api, state=7)

    async def counts_four():
        return REGISTRY.get_sample_value("facedown_open_disputes") == 4

    await eventually(counts_four)


async def test_the_admin_settles_a_dispute_in_the_terminal(api, jobs, processes):
    table = await seated(api, "cockroach", "Ann", "Bo", "Cy")
    filed, other = await dispute(api, table, "p2", note="Rigged!"), await dispute(api, table, "p3")
    await jobs()
    await rule(api, filed, note="No.")
    before = await api.now(table)

    def run(*arguments, token=ADMIN_TOKEN):
        return command(processes, "disputes", *arguments, server=api.address, token=token)

    undecided, ruled = await asyncio.gather(
        run("rule", other.id), run("rule", filed.id, "--uphold", "--void-result", "--note", "It was.")
    )
    still_open, done, blind, own = await asyncio.gather(
        run("list", "--open", "--json"),
        run("list", "--ruled"),
        run("show", filed.id, "--without-cards"),
        run("show", filed.id, token=table.tokens["p2"]),
    )

    assert undecided.returncode == 2 and "--dismiss" in undecided.stderr
    assert json.loads(still_open.stdout)["id"] == other.id
    assert done.stdout.endswith("p2 hand 1  Rigged!  [Bo at Cockroach Poker: upheld, result void]\n")
    for shown in (ruled.stdout, blind.stdout, own.stdout):
        assert shown.startswith(f"Bo (p2) disputes hand 1 of Cockroach Poker at table {table.id}: Rigged!\n")
        assert "UTC: upheld, result void. It was.\n  Superseded ruling of" in shown
        assert "UTC: dismissed. No.\n" in shown
    assert "Bo (p2) is dealt" in own.stdout and "is dealt" not in blind.stdout
    assert (await api.now(table)).hash == before.hash
