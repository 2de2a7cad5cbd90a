"""Filing a dispute, and who reads what of its report."""

import asyncio

from facedown.disputes.calls import MOST_DISPUTES
from facedown.table_store.refused import refusals_key
from facedown.v1 import audit_service_pb2 as pb
from tests.disputes.steps import audiences, report
from tests.support.api import ADMIN_TOKEN, eventually, kinds, next_update, refused
from tests.support.audit_calls import call, command, dispute, short_game


async def test_a_seat_s_copy_reveals_nothing_new_until_the_game_ends(api, jobs):
    table = await api.table(options={"cockroach": {"losing_count": 2}})
    await api.act(table, "p1")
    filed = await dispute(api, table, "p2", note="Rigged!")
    assert not (await call(api, "GetDispute", ADMIN_TOKEN, dispute_id=filed.id)).HasField("report")
    await jobs()

    own = await report(api, filed, table.tokens["p2"])
    history = await api.history(table, "p2")
    assert [line.text for line in own.story] == [
        each.text for update in history[3:] for each in update.happenings
    ]
    assert not own.all_cards and own.verdict.status == pb.VERDICT_STATUS_UNFINISHED
    assert "inspected" not in kinds(history)

    whole = await report(api, filed, ADMIN_TOKEN)
    assert whole.all_cards and audiences(whole) == {"p1", "p2", "p3"}
    assert kinds(await api.history(table)).count("inspected") == 1

    await asyncio.gather(*(api.play_out(table, seat) for seat in table.tokens))
    assert await report(api, filed, table.tokens["p2"]) == whole


async def test_a_report_is_of_its_hand_alone_with_the_ledger(api, jobs):
    table = await short_game(api, "cosmic")
    first, latest = await dispute(api, table, "p1", hand=1), await dispute(api, table, "p1")
    await jobs()

    assert latest.hand == 2
    for filed in (first, latest):
        found = await report(api, filed, table.tokens["p1"])
        assert [line.text[:6] for line in found.story if line.text.startswith("Hand ")] == [
            f"Hand {filed.hand}"
        ]
        assert sum(line.startswith("Main pot") for line in found.ledger) == 1
        assert found.verdict.status == pb.VERDICT_STATUS_PASSED


async def test_a_report_tells_an_uncalled_bet_from_what_is_won(api, jobs):
    table = await api.table("cosmic", 2, options={"cosmic": {"hands": 1, "powers": {"names": []}}})
    for line in ("p1 pass", "p2 pass", "p1 bet 99", "p2 fold", "p1 pass"):
        await api.act(table, *line.split(" ", 1))
    filed = await dispute(api, table, "p2")
    await jobs()

    found = await report(api, filed, table.tokens["p2"])
    assert found.ledger[:2] == ["99 returned to p1, uncalled.", "Main pot of 2, open to p1, won by p1."]
    assert any("99-chip stake returned, and wins the 2-chip pot" in line.text for line in found.story)


async def test_i_called_in_time_has_an_answer(api, jobs, store, processes):
    table = await api.table(turn_seconds=1)
    stream = api.as_seat("Watch", table, "p1", after_seq=0)
    while "timed-out" not in kinds([update := await next_update(stream)]):
        prompt = update.prompt  # a stall of the host extends its deadline
    await api.call("CloseTable", table.owner, table_id=table.id)
    for seat in ("p1", "p2"):
        with refused("FAILED_PRECONDITION", "TABLE_ENDED"):
            await api.as_seat("Act", table, seat, prompt_id=prompt.id, text=prompt.default_move)
    await eventually(lambda: asyncio.to_thread(store.exists, refusals_key(table.id, "p1")))
    remote = {"server": api.address, "token": table.tokens["p1"]}
    filing = await command(
        processes, "disputes", "file", table.id, "--note", "I was in time", "--wait", 0, **remote
    )
    await jobs()

    [filed] = (await call(api, "ListDisputes", ADMIN_TOKEN)).disputes
    [late] = (await report(api, filed, table.tokens["p1"])).refused_moves
    shown, listed = await asyncio.gather(
        command(processes, "disputes", "show", filed.id, **remote),
        command(processes, "disputes", "list", table.id, **remote),
    )

    assert "not written yet" in filing.stdout and filed.id in filing.stderr
    assert (late.move, late.deadline) == (prompt.default_move, prompt.deadline)
    assert late.time.ToMilliseconds() >= late.deadline.ToMilliseconds()
    assert "s after its deadline" in shown.stdout and "Player 1 (p1) is out of time" in shown.stdout
    assert listed.stdout.startswith(filed.id) and "reported  p1 hand 1  I was in time" in listed.stdout


async def test_filing_is_safe_to_retry_on_any_worker(api, start_worker):
    table, other = await api.table(), await start_worker()

    same = await asyncio.gather(
        *(dispute(each, table, "p1", request_id="once", note="a") for each in (api, other) * 3)
    )

    assert all(each == same[0] for each in same)
    assert (await dispute(api, table, "p2", request_id="once", note="a")).id != same[0].id
    with refused("ALREADY_EXISTS", "REQUEST_ID_REUSED"):
        await dispute(api, table, "p1", request_id="once", note="b")
    assert len((await call(api, "ListDisputes", ADMIN_TOKEN)).disputes) == 2


async def test_a_seat_sees_only_its_own_and_the_admin_pages_through_all(api):
    tables = [await api.table() for _ in range(3)]
    filed = [await dispute(api, table, seat) for table in tables for seat in ("p1", "p2", "p1")]
    token = tables[0].tokens["p1"]

    async def listed(token, **fields):
        found, page = [], pb.ListDisputesResponse()
        while not found or page.next_page_token:
            page = await call(
                api, "ListDisputes", token, page_size=2, page_token=page.next_page_token, **fields
            )
            found += page.disputes
        return found

    newest_first = sorted(filed, key=lambda each: (each.create_time.ToMilliseconds(), each.id), reverse=True)
    assert await listed(ADMIN_TOKEN) == newest_first
    assert await listed(ADMIN_TOKEN, table_id=tables[0].id) == [
        each for each in newest_first if each in filed[:3]
    ]
    assert {each.id for each in await listed(token, table_id=tables[0].id)} == {filed[0].id, filed[2].id}
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await listed(token)
    for dispute_id in (filed[1].id, "nonsense", f"{tables[0].id}-{'0' * 12}"):
        with refused("NOT_FOUND", "UNKNOWN_DISPUTE"):
            await call(api, "GetDispute", token, dispute_id=dispute_id)


async def test_what_cannot_be_disputed(start_worker):
    api, strict = await start_worker(disputes_per_minute=1000), await start_worker(disputes_per_minute=1)
    table, waiting = await api.table(), await api.table(joining=1)
    with refused("FAILED_PRECONDITION", "WRONG_STATE"):
        await dispute(api, waiting, "p1")
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await call(api, "FileDispute", table.owner, table_id=table.id)
    for fields in ({"hand": 2}, {"note": "x" * 1001}, {"note": "a\x1b[2J"}):
        with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
            await dispute(api, table, "p1", **fields)
    first = await dispute(strict, table, "p1", request_id="once")
    with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
        await dispute(strict, table, "p1")
    assert await dispute(strict, table, "p1", request_id="once") == first
    for _ in range(MOST_DISPUTES - 1):
        await dispute(api, table, "p1")
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await dispute(api, table, "p1")
    assert await dispute(api, table, "p1", request_id="once") == first
