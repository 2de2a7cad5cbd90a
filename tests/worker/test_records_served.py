"""Exports, replays, verdicts and signed heads, from a real worker."""

import asyncio
import gzip
import json

import pytest

from facedown.audit.checks import is_signed
from facedown.bots import bot_named
from facedown.client import AsyncClient
from facedown.engine.games import GAMES
from facedown.table.events import Entry
from facedown.v1 import audit_service_pb2 as pb
from facedown.v1.table_pb2 import Update
from facedown.worker.record_calls import REPLAYS_AT_ONCE
from facedown.worker.uploads import LARGEST_UPLOAD
from tests.support.api import ADMIN_TOKEN, kinds, refused
from tests.support.audit_calls import call, command, export, replay, rewrite, short_game
from tests.support.commands import saved
from tests.support.scribe import SHORT, Scribe, played, verdict_of


@pytest.mark.parametrize("game", GAMES)
async def test_a_client_s_receipt_agrees_with_the_exported_record(api, processes, tmp_path, game):
    table = await api.table(game, 3, bots=1, joining=0, options={game: SHORT[game]})
    async with AsyncClient(api.address) as client:
        receipts = [tmp_path / "p1.receipt", tmp_path / "p2.receipt"]
        seats = [await client.join(table.id, receipt=receipt, passing=None) for receipt in receipts]
        await asyncio.gather(*(seat.play(bot_named(game, "random")) for seat in seats))
    remote = ("--server", api.address, "--token", seats[0].ticket.token)
    both = ("--receipt", receipts[0], "--receipt", receipts[1])

    exported = await command(processes, "export", table.id, *remote)
    by_file = await command(processes, "audit", saved(tmp_path, "game.jsonl", exported.stdout), *both)
    by_id = await command(processes, "audit", table.id, "--json", *remote)

    assert by_file.returncode == 0 and by_file.stdout.count(" agrees: ") == 2, by_file.stdout
    assert json.loads(by_id.stdout)["hash"] == seats[0].latest.hash.hex()
    assert seats[0].ticket.token not in exported.stdout and table.owner not in exported.stdout


@pytest.mark.parametrize("is_open", [False, True])
async def test_who_gets_the_record_once_the_table_has_ended(api, is_open):
    table, other = await short_game(api, open_record=is_open), await api.table()
    record = await export(api, table, table.tokens["p2"])

    assert verdict_of(record).status == "passed" and await export(api, table, ADMIN_TOKEN) == record
    for token, *error in (
        ("", "UNAUTHENTICATED", "MISSING_TOKEN"),
        (table.owner, "PERMISSION_DENIED", "NOT_ALLOWED"),
        (other.tokens["p2"], "UNAUTHENTICATED", "WRONG_TOKEN"),
    ):
        if is_open:
            assert await export(api, table, token) == record
            continue
        for asking in (
            export(api, table, token),
            replay(api, token, table_id=table.id),
            call(api, "GetVerdict", token, table_id=table.id),
        ):
            with refused(*error):
                await asking


async def test_a_share_token_opens_one_record_and_nothing_else(api, start_worker):
    table, other, live = await short_game(api), await short_game(api), await api.table()
    async with AsyncClient(api.address) as client:
        token = await client.share_record(table.id, table.tokens["p2"])
    record = await export(api, table, table.tokens["p1"])

    assert await export(await start_worker(), table, token) == record and token not in record
    for asking in (export(api, other, token), call(api, "FileDispute", token, table_id=table.id)):
        with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
            await asking
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await call(api, "ShareRecord", table.owner, table_id=table.id)
    with refused("FAILED_PRECONDITION", "WRONG_STATE"):
        await call(api, "ShareRecord", ADMIN_TOKEN, table_id=live.id)
    assert "inspected" not in kinds(await api.history(live))


async def test_during_play_only_the_admin_gets_it_and_the_table_is_told(api, processes):
    table = await api.table(open_record=True)
    for token in ("", table.owner, table.tokens["p1"]):
        for asking in (export(api, table, token), replay(api, token, table_id=table.id, viewer="p1")):
            with refused("FAILED_PRECONDITION", "WRONG_STATE", "its own history"):
                await asking
    assert "inspected" not in kinds(await api.history(table))

    record = await export(api, table, ADMIN_TOKEN)
    await replay(api, ADMIN_TOKEN, table_id=table.id)

    assert verdict_of(record).status == "unfinished" and "inspected" in record.splitlines()[-1]
    assert kinds(await api.history(table)).count("inspected") == 2
    own = await command(
        processes, "export", table.id, "--history", server=api.address, token=table.tokens["p1"]
    )
    assert "p1 is dealt" in own.stdout and "p2 is dealt" not in own.stdout


async def test_the_admin_can_export_a_halted_table_to_see_why(api, start_worker, store):
    table = await api.table()
    rewrite(store, table, 3, {"seat": "p3"})
    cold = await start_worker()

    assert verdict_of(await export(cold, table, ADMIN_TOKEN)).failed_seq == 3
    with refused("INTERNAL", "TABLE_HALTED"):
        await export(cold, table, table.tokens["p1"])


@pytest.mark.parametrize("game", GAMES)
async def test_a_replay_gives_each_viewer_the_updates_that_it_got(api, game):
    table = await short_game(api, game)
    token = table.tokens["p1"]
    first, steps = await replay(api, token, table_id=table.id)

    assert first.verdict.status == pb.VERDICT_STATUS_PASSED and first.table.secret
    for seat in ("p1", "p3", None):
        history = await api.history(table, seat)
        _, own = await replay(api, token, table_id=table.id, viewer=seat or "spectator")
        assert [step.update for step in own] == history
        assert {step.seat for step in own if step.move} == {seat} - {None}
        assert [as_seen_by(seat, step) for step in steps] == history


def as_seen_by(seat, step):
    """What the API says that a client may do with a step that has all cards up."""
    update = Update.FromString(step.update.SerializeToString())
    own = next((each for each in step.seats if each.seat == seat), pb.SeatStep())
    del update.happenings[:]
    told = enumerate(step.update.happenings)
    update.happenings.extend(each for place, each in told if not each.secret or place in own.secrets)
    update.MergeFrom(
        Update(**{field.name: value for field, value in own.ListFields() if field.name in ("view", "prompt")})
    )
    return update


async def test_a_file_is_replayed_with_no_token_and_in_part(api):
    scribe = played("cosmic")
    first, steps = await replay(api, record=gzip.compress(scribe.record.encode()), after_seq=10, until_seq=20)
    assert [hand.number for hand in first.verdict.hands] == [1, 2]
    assert [step.update.seq for step in steps] == list(range(11, 21))

    first, steps = await replay(api, record=scribe.record.replace("Sch", "sch").encode())
    assert (first.verdict.status, first.verdict.failed_seq) == (pb.VERDICT_STATUS_FAILED, len(steps) + 1)


async def test_a_long_replay_comes_in_pages_while_the_worker_goes_on(api):
    scribe = Scribe("cosmic", seats=8, options={"hands": 3, "max_bet": 2}).play_out()
    table = await api.table()
    stream = call(api, "ReplayRecord", record=scribe.record.encode())
    await stream.read()
    await api.act(table, "p1")
    pages = []
    while page := await stream.read():
        pages.append(page)
    assert len(pages) > 3 and sum(len(page.steps) for page in pages) == len(scribe.entries)


async def test_bad_replays_are_refused_and_hold_no_place(api):
    record = played("cockroach").record
    for fields, words in (
        ({"record": b"hello"}, "not a Facedown record"),
        ({"record": (record + "hello").encode()}, "not one whole JSON value"),
        ({"record": gzip.compress(b" " * (LARGEST_UPLOAD + 1))}, "too large"),
        ({"record": record.encode(), "viewer": "p9"}, "p1 to p4"),
        *[({"record": b""}, "empty")] * REPLAYS_AT_ONCE,
    ):
        with refused("INVALID_ARGUMENT", "BAD_REQUEST", words):
            await replay(api, **fields)
    with refused("NOT_FOUND", "UNKNOWN_TABLE"):
        await replay(api, ADMIN_TOKEN, table_id="a" * 24)


async def test_the_verdict_is_pending_until_the_job_has_run(api, jobs):
    table = await short_game(api)

    async def status():
        return (await call(api, "GetVerdict", table.tokens["p1"], table_id=table.id)).verdict.status

    assert await status() == pb.VERDICT_STATUS_PENDING
    await jobs()
    assert await status() == pb.VERDICT_STATUS_PASSED


async def test_a_seat_gets_the_head_signed_by_the_table_s_key_through_a_rotation(api, processes, redis_url):
    table = await api.table(options={"cockroach": SHORT["cockroach"]})
    old = (await api.as_seat("GetTable", table, "p1")).table.host_key.hex()

    listed = (await command(processes, "keys", "rotate", "--redis", redis_url)).stdout.split()
    head = await call(api, "SignHead", table.tokens["p1"], table_id=table.id)

    assert listed[1:] == ["current", old, "retired"] and head.hash == (await api.now(table)).hash
    assert is_signed(old, table.id, Entry(head.seq, b"", head.hash, head.signature))
    await asyncio.gather(*(api.play_out(table, seat) for seat in table.tokens))
    assert verdict_of(await export(api, table, ADMIN_TOKEN), keys=[old]).status == "passed"
    assert (
        verdict_of(await export(api, await short_game(api), ADMIN_TOKEN), keys=listed[:1]).status == "passed"
    )
    with refused("UNAUTHENTICATED", "MISSING_TOKEN"):
        await call(api, "SignHead", table_id=table.id)
