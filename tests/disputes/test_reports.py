"""What a report says, and how it is completed."""

import asyncio
import json
import re

from facedown.audit.story import named
from facedown.disputes.report_store import Reports
from facedown.disputes.reports import write_reports
from facedown.disputes.store import Dispute
from facedown.engine.games import GAMES
from facedown.store.names import index_key, shard_of, stream_key
from facedown.table_store.refused import refusals_key
from facedown.v1.audit_service_pb2 import (
    VERDICT_STATUS_FAILED,
    VERDICT_STATUS_PASSED,
    VERDICT_STATUS_UNFINISHED,
)
from tests.disputes.steps import audiences, play_hand, read, report, seated
from tests.support.api import ADMIN_TOKEN, eventually, kinds, refused
from tests.support.audit_calls import announced_worker, dispute, rewrite, stages
from tests.support.scribe import SHORT, Scribe

THREE_HANDS = {"cosmic": SHORT["cosmic"] | {"hands": 3}}


async def test_a_report_is_completed_when_its_hand_ends_and_when_the_game_does(api, jobs, store):
    table = await seated(api, "cosmic", "Ann", "Bo", options=THREE_HANDS)
    filed = await dispute(api, table, "p1")

    async def after_the_jobs():
        await jobs()
        return await report(api, filed, table.tokens["p1"])

    first = await after_the_jobs()
    assert first.hand_in_play and not first.ledger
    await api.act(table, (await api.now(table)).waiting[0].seat)
    assert await after_the_jobs() == first

    await play_hand(api, table)
    second = await after_the_jobs()
    assert not second.hand_in_play and second.verdict.status == VERDICT_STATUS_UNFINISHED
    assert second.named_ledger[-1].startswith("Chips afterwards: Ann (p1) ")
    assert second.story[: len(first.story)] == first.story[:] and audiences(second) == {"p1"}
    await play_hand(api, table)
    assert await after_the_jobs() == second

    await play_hand(api, table)
    last = await after_the_jobs()
    assert last.verdict.status == VERDICT_STATUS_PASSED and last.verdict.hash == (await api.now(table)).hash
    assert last.ledger == second.ledger and audiences(last) == {"p1", "p2"}
    assert not store.keys("*drafts*") + store.keys("*unreported")


async def test_closing_the_table_completes_it_even_if_the_log_is_dropped_first(
    start_worker, jobs, store, tmp_path
):
    api = await announced_worker(start_worker, store, tmp_path)
    table = await seated(api, "cockroach", "Ann", "Bo", "Cy")
    filed = await dispute(api, table, "p1")
    await jobs(tmp_path)
    claim = index_key(shard_of(table.id), f"claim:drafts:{table.id}")
    store.set(claim, 1)  # as if a job had died with it
    await api.call("CloseTable", table.owner, table_id=table.id)
    await jobs(tmp_path)
    assert stages(store, table) == ["dropped"] and (await report(api, filed, ADMIN_TOKEN)).hand_in_play

    store.delete(claim)
    await jobs(tmp_path)

    answer = await read(api, filed, table.tokens["p1"])
    assert answer.report.verdict.status == VERDICT_STATUS_PASSED and not answer.report.hand_in_play
    assert answer.dispute.names == {"p1": "Ann", "p2": "Bo", "p3": "Cy"}


async def test_a_slow_job_cannot_put_a_draft_back(api, jobs, log):
    table = await api.table()
    filed, reports = await dispute(api, table, "p1"), Reports(log.servers)
    await jobs()
    slow = await reports.before(table.id, [filed.id])
    await api.call("CloseTable", table.owner, table_id=table.id)
    await jobs()

    assert not await reports.keep(filed.id, slow.reports[filed.id], 4, slow)
    assert (await report(api, filed, ADMIN_TOKEN)).verdict.status == VERDICT_STATUS_PASSED


async def test_a_story_outlives_damage_to_its_log(api, jobs, store):
    table = await api.table()
    await api.act(table, "p1")
    filed = await dispute(api, table, "p1")
    await jobs()
    draft = await report(api, filed, ADMIN_TOKEN)
    await api.call("CloseTable", table.owner, table_id=table.id)
    rewrite(store, table, 2, {"at": 1})
    await jobs()

    last = await report(api, filed, ADMIN_TOKEN)
    assert (last.verdict.status, last.verdict.failed_seq) == (VERDICT_STATUS_FAILED, 2)
    assert last.story == draft.story
    blind = await report(api, filed, ADMIN_TOKEN, without_cards=True)
    assert blind.verdict.summary == "Event 2 fails. The reason is shown only with the cards."


async def test_without_cards_the_admin_reads_what_a_spectator_saw_and_nobody_is_told(api, jobs, store):
    table = await api.table()
    with refused("INVALID_ARGUMENT", "MALFORMED_MOVE"):
        await api.act(table, "p1", "offer my three kings")
    await eventually(lambda: asyncio.to_thread(store.exists, refusals_key(table.id, "p1")))
    await api.act(table, "p1")
    filed = await dispute(api, table, "p1")
    await jobs()

    blind = await report(api, filed, ADMIN_TOKEN, without_cards=True)

    history = await api.history(table)
    assert [line.text for line in blind.story] == [
        each.text for update in history[3:] for each in update.happenings
    ]
    assert not blind.all_cards and "inspected" not in kinds(history)
    assert [(each.reason, each.move, each.message) for each in blind.refused_moves] == [
        ("MALFORMED_MOVE", "", "")
    ]
    assert (await report(api, filed, ADMIN_TOKEN)).refused_moves[0].move == "offer my three kings"


async def test_names_are_put_in_but_what_people_wrote_is_left_alone(api, jobs):
    table = await seated(api, "cosmic", "Team p2", "loser")
    await api.as_seat("Chat", table, "p1", text="p2 has the cosmic-zap")
    filed = await dispute(api, table, "p1")
    await jobs()

    told = [line.named_text for line in (await report(api, filed, table.tokens["p1"])).story]

    assert (filed.game, filed.game_title) == ("cosmic", "Cosmic Poker")
    assert filed.names == {"p1": "Team p2", "p2": "loser"}
    assert {"Team p2 (p1) antes 1.", "loser (p2) antes 1.", "Team p2 (p1): p2 has the cosmic-zap"} <= set(
        told
    )


async def test_a_seat_that_gets_an_unmatched_bet_back_is_named(api, jobs):
    options = {"powers": {"names": ["clone", "mind"]}, "handicap": {"chips": {"mind": 90}}}
    table = await api.table("cosmic", 2, options={"cosmic": options})
    rich, poor = (
        each.seat for each in sorted((await api.now(table)).view.cosmic.seats, key=lambda s: -s.chips)
    )
    for seat in ["p1", "p2"] + ["p1"] * (rich == "p2"):  # the window, and a check
        await api.act(table, seat)
    await api.act(table, rich, "bet 20")
    await api.act(table, poor, "call")
    filed = await dispute(api, table, "p1")
    await jobs()

    told = [line.named_text for line in (await report(api, filed, table.tokens["p1"])).story]
    assert f"Nobody matched 11 of the bet: {filed.names[rich]} ({rich}) gets 11 chips back." in told


def test_no_sentence_is_left_with_a_bare_seat_or_the_name_of_a_power():
    names = "|".join(term.name.replace("-", "[- ]") for term in GAMES["cosmic"].glossary)
    bare = re.compile(rf"(?<!\()\bp\d\b|(?<!has )\b({names})\b")
    told = []
    for seed in range(12):
        game = Scribe("cosmic", seed, seats=4).play_out()
        disputes = [Dispute(id="", seat="p1", hand=hand, note="", at=0, request="") for hand in (1, 2)]
        for each in write_reports(game.table.id, disputes, game.entries, {}, 0):
            told += [*(line.named_text for line in each.story), *each.named_ledger]

    assert [text for text in told if bare.search(text)] == []
    assert "Seat 1 (p1) has chosen." in told and any(" Cosmic Zap" in text for text in told)
    assert named(game.table, "p2 gets C cosmic-zap unzap.") == "Seat 2 (p2) gets C Cosmic Zap, Unzap."


async def test_a_report_from_version_1_0_is_shown_as_it_is_and_completed_if_its_table_is_live(
    start_worker, jobs, store
):
    api = await start_worker()
    live, ended = await api.table(), await api.table()
    filed = {table.id: await dispute(api, table, "p1") for table in (live, ended)}
    await jobs()
    for table_id, each in filed.items():
        stored = json.loads(store.hget(key := stream_key(table_id, "reports"), each.id))
        stored["story"] = [
            {name: line[name] for name in line if name != "namedText"} for line in stored["story"]
        ]
        store.hset(key, each.id, json.dumps(stored))
    store.delete(*store.keys("*drafts*"))
    await api.call("CloseTable", ended.owner, table_id=ended.id)
    old = await report(api, filed[ended.id], ADMIN_TOKEN)
    assert [line.named_text for line in old.story] == [line.text for line in old.story]

    await start_worker()
    await eventually(lambda: asyncio.to_thread(store.exists, stream_key(live.id, "drafts")))
    await api.call("CloseTable", live.owner, table_id=live.id)
    await jobs()

    assert (await report(api, filed[live.id], ADMIN_TOKEN)).verdict.status == VERDICT_STATUS_PASSED
    assert await report(api, filed[ended.id], ADMIN_TOKEN) == old
