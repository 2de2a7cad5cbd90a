"""Mutes and blocks, reports and the log of acts: what is kept, who may see it, and what erasure leaves."""

import json

import pytest

from facedown.moderation import ignore_calls, report_calls
from tests.support.api import ADMIN_TOKEN, new_id, outcome, refused
from tests.support.disasters import lose_and_recover
from tests.support.moderation_calls import impose, lift, moderate, report
from tests.support.player_calls import (
    erased,
    exported,
    player_call,
    second_device,
    stored_bytes,
    table_of,
    who,
)

NOBODY = "a" * 24


async def paged(api, method, field, **fields):
    pages = [await moderate(api, method, page_size=2, **fields)]
    while token := pages[-1].next_page_token:
        pages.append(await moderate(api, method, page_size=2, page_token=token, **fields))
    return [each for page in pages for each in getattr(page, field)]


async def test_mutes_and_blocks_follow_the_player_to_its_other_devices(api, client, people, monkeypatch):
    ann, bo, cy = people
    phone, directory = await second_device(api, ann.token), api.worker.host.players
    await client.set_muted(ann.token, bo.player.id)
    await client.set_blocked(ann.token, cy.player.id)
    ignored = await client.list_ignored(phone)
    assert ([each.name for each in ignored.muted], [each.name for each in ignored.blocked]) == (
        ["Boris"],
        ["Cyril"],
    )
    anns, bos, cys = [await directory.conduct(each.player.id) for each in people]
    assert (anns.avoids(cys), cys.avoids(anns), anns.avoids(bos)) == (True, True, False)
    assert ann.player.id not in json.dumps(await exported(api, cy.token))

    monkeypatch.setattr(ignore_calls, "MOST_IGNORED", 1)
    for whom, reason in (
        (bo.player.id, "LIMIT_REACHED"),
        (ann.player.id, "BAD_REQUEST"),
        ("x", "UNKNOWN_PLAYER"),
    ):
        assert await outcome(moderate(api, "SetBlocked", phone, player_id=whom, blocked=True)) == reason
    await client.set_blocked(phone, cy.player.id, False)
    assert not (await client.list_ignored(ann.token)).blocked
    await impose(api, "ban", bo)
    assert [(await directory.conduct(each.player.id)).may_play for each in people] == [True, False, True]


async def test_a_report_shows_the_admin_what_that_player_wrote(api, client, people):
    ann, bo, cy = people
    table, request_id = await table_of(api, *people), new_id()
    for seat, text in ("p1", "Good luck"), ("p2", "You stink"):
        await api.as_seat("Chat", table, seat, text=text)
    first, again = [
        await report(api, ann, bo, note="Rude", table_id=table.id, request_id=request_id) for _ in "12"
    ]
    others = [await report(api, by, whom) for by, whom in ((cy, bo), (bo, ann), (bo, cy))]
    found = await client.get_player_report(ADMIN_TOKEN, first)
    assert (first, found.report.reporter.name, found.report.note) == (again, "Annabel", "Rude")
    assert [(each.kind, each.text) for each in found.texts] == [("name", "Boris"), ("chat", "You stink")]
    assert "inspected" not in str(await api.history(table))

    for resolution in "Muted", "Something else":
        assert (await client.close_player_report(ADMIN_TOKEN, first, resolution)).resolution == "Muted"
    for fields, expected in (
        ({}, [first, *others]),
        ({"only_open": True}, others),
        ({"player_id": bo.player.id}, [first, others[0]]),
        ({"player_id": bo.player.id, "only_open": True}, others[:1]),
    ):
        assert [each.id for each in await paged(api, "ListPlayerReports", "reports", **fields)] == expected[
            ::-1
        ]


async def test_bad_reports_are_refused(api, people, monkeypatch):
    ann, bo, cy = people
    elsewhere = await table_of(api, ann, cy)
    for call, reason in (
        (report(api, ann, ann), "BAD_REQUEST"),
        (report(api, ann, bo, "unspecified"), "BAD_REQUEST"),
        (report(api, ann, bo, "other"), "BAD_REQUEST"),
        (report(api, ann, bo, note="\x1b[2J"), "BAD_REQUEST"),
        (report(api, ann, bo, table_id=elsewhere.id), "BAD_REQUEST"),
        (report(api, ann, bo, table_id="../x"), "BAD_REQUEST"),
        (report(api, ann, bo, player_id=NOBODY), "UNKNOWN_PLAYER"),
        (moderate(api, "GetPlayerReport", report_id=NOBODY), "UNKNOWN_REPORT"),
        (moderate(api, "ClosePlayerReport", report_id="*"), "UNKNOWN_REPORT"),
        (moderate(api, "ListPlayerReports", page_token="x"), "BAD_REQUEST"),
    ):
        assert await outcome(call) == reason
    monkeypatch.setattr(report_calls, "MOST_OPEN", 1)
    first = await report(api, ann, bo)
    assert await outcome(report(api, ann, cy)) == "LIMIT_REACHED"
    await moderate(api, "ClosePlayerReport", report_id=first)
    await report(api, ann, cy)


async def test_only_the_admin_moderates_and_a_sanction_must_be_whole(api, people):
    ann, bo, _ = people
    for method in (
        "ListPlayerReports",
        "GetPlayerReport",
        "ClosePlayerReport",
        "ImposeSanction",
        "LiftSanction",
    ):
        assert await outcome(moderate(api, method, ann.token)) == "NOT_ALLOWED"
    assert (
        await outcome(moderate(api, "ListModerationActs", ann.token, player_id=bo.player.id)) == "NOT_ALLOWED"
    )
    assert await outcome(moderate(api, "ListModerationActs", "")) == "MISSING_TOKEN"
    for fields in (
        {"seconds": 0},
        {"for_good": False},
        {"seconds": 10**9},
        {"reason": " "},
        {"reason": "x" * 201},
    ):
        assert await outcome(impose(api, "ban", ann, **fields)) == "BAD_REQUEST"
    assert await outcome(impose(api, "unspecified", ann)) == "BAD_REQUEST"
    with refused("FAILED_PRECONDITION", "WRONG_STATE", "under no ban"):
        await lift(api, "ban", ann)
    assert not (await moderate(api, "ListModerationActs")).acts


async def test_the_log_has_each_act_once(api, people):
    (ann, bo, cy), request_id = people, new_id()
    await impose(api, "ban", ann, "First", request_id=request_id)
    await lift(api, "ban", ann, reason="A mistake")
    await impose(api, "ban", ann, "First", request_id=request_id)
    await impose(api, "mute", bo, "Short", seconds=60)
    await impose(api, "mute", bo, "Longer", seconds=600)
    await impose(api, "ban", cy, "Cheating")
    assert await who(api, ann.token) == ann.player.id
    for fields, expected in (
        ({}, ["Cheating", "Longer", "Short", "A mistake", "First"]),
        ({"only_in_force": True}, ["Cheating", "Longer"]),
        ({"player_id": ann.player.id}, ["A mistake", "First"]),
        ({"token": bo.token}, ["Longer", "Short"]),
    ):
        acts = await paged(api, "ListModerationActs", "acts", **fields)
        assert [each.reason for each in acts] == expected
        assert all(each.in_force == (each.reason in ("Cheating", "Longer")) for each in acts)


async def test_export_and_erasure_cover_reports_and_reasons(api, people, store, monkeypatch):
    ann, bo, cy = people
    monkeypatch.setattr("facedown.moderation.personal_data.PAGE", 1)
    mine = {await report(api, ann, whom, note="I live in Leeds") for whom in (bo, cy)}
    about = await report(api, bo, ann, note="Annabel swore")
    await report(api, bo, cy, note="Cyril stalls")
    await moderate(api, "ClosePlayerReport", report_id=about, resolution="Warned Annabel")
    await impose(api, "mute", ann, "Annabel, calm down")
    own, admins = await exported(api, ann.token), await exported(api, ADMIN_TOKEN, player_id=ann.player.id)
    reports = [{line["id"] for line in lines if line.get("kind") == "report"} for lines in (own, admins)]
    assert reports == [mine, {*mine, about}] and "calm down" in json.dumps(own)

    await player_call(api, "DeletePlayer", ann.token)
    await erased(api, ann.player.id)
    assert [word in stored_bytes(store) for word in (b"Annabel", b"Leeds", b"Cyril stalls")] == [
        False,
        False,
        True,
    ]
    [act] = (await moderate(api, "ListModerationActs")).acts
    assert (act.player.deleted, act.reason, act.in_force) == (True, "", False)
    assert len((await moderate(api, "ListPlayerReports")).reports) == 4


@pytest.mark.parametrize("way", ["rebuild", "restore"])
async def test_all_of_it_survives(api, start_worker, people, store, way):
    async def seen(api):
        lists = [await moderate(api, "ListModerationActs", only_in_force=each) for each in (False, True)]
        lists += [await moderate(api, "ListPlayerReports", only_open=each) for each in (False, True)]
        lists.append(await moderate(api, "ListPlayerReports", player_id=bo.player.id))
        return *lists, await moderate(api, "ListIgnored", ann.token), await who(api, bo.token)

    ann, bo, cy = people
    await moderate(api, "SetBlocked", ann.token, player_id=bo.player.id, blocked=True)
    await moderate(api, "ClosePlayerReport", report_id=await report(api, ann, bo))
    await report(api, cy, bo, note="Again")
    await impose(api, "ban", bo)
    await impose(api, "mute", cy, seconds=600)
    before = await seen(api)
    await lose_and_recover(api, store, way)
    assert await seen(await start_worker()) == before and before[-1] == "BANNED"
