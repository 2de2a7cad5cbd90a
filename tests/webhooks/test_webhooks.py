"""What is sent, and what happens when a receiver or a process fails."""

import asyncio
import json

import pytest
from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError

from facedown.client import Refused
from facedown.club.results.entries import Void
from facedown.club.results.stream import Results, stream_of
from facedown.webhooks import collector, outbox, result_source, sender
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, eventually
from tests.support.disasters import lose_and_recover
from tests.support.player_calls import new_players, play_out, stored_bytes, table_of

OTHER_SECRET = "whsec_" + "QUJD" * 8


async def add_voids(api, *numbers):
    """The cheapest entries of a stream of results."""
    log = api.worker.host.rooms.log
    for number in numbers:
        now = log.clock(stream_of("cosmic")).now() + 1000  # this clock lags Redis's
        await Results(log.servers).add(Void(at=now, table=f"table {number}", game="cosmic", voided=True))


def tables_in(messages):
    return sorted(int(each["data"]["table_id"].split()[1]) for each in messages)


async def stop(task):
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


async def shows(client, name="league", **counts):
    async def is_so():
        [found] = [each for each in await client.list_webhook_receivers(ADMIN_TOKEN) if each.name == name]
        return all(getattr(found, field) == count for field, count in counts.items())

    await eventually(is_so)


async def test_each_kind_of_news_comes_once_signed_and_with_no_words(
    api, client, store, jobs, listen, send_to
):
    league, alarms, people = await listen(), await listen("alarms"), await new_players(api)
    earlier, table, broken = [await table_of(api, *people) for _ in range(3)]
    await play_out(api, earlier)
    await audit_calls.dispute(api, earlier, "p1")
    await jobs()
    for _ in "one process", "another":
        await send_to(league=league)
    await send_to({"events": ["audit.failed"]}, alarms=alarms)
    await asyncio.gather(play_out(api, table), play_out(api, broken))
    audit_calls.rewrite(store, broken, 3, {"at": 1})
    dispute = await audit_calls.dispute(api, table, "p2", note="I live in Leeds")
    for void in True, False:
        ruling = {"upheld": void, "void_result": void, "note": "So do I, Boris"}
        await audit_calls.call(api, "RuleOnDispute", ADMIN_TOKEN, dispute_id=dispute.id, **ruling)
        await jobs()

    messages = await league.has(7)
    await shows(client, waiting=0)
    data = {}
    for each in messages:
        data.setdefault(each["type"], []).append(each["data"])
    about = {"dispute_id": dispute.id, "table_id": table.id}
    assert data.pop("dispute.filed") == [about | {"seat": "p2", "hand": dispute.hand}]
    assert sorted(data.pop("dispute.ruled"), key=lambda each: each["number"]) == [
        about | {"number": 1, "upheld": True, "void_result": True},
        about | {"number": 2, "upheld": False, "void_result": False},
    ]
    assert data.pop("audit.failed") == [{"table_id": broken.id}]
    [result], [voided], [restored] = (data.pop(f"result.{each}") for each in ("added", "voided", "restored"))
    assert {each["table_id"] for each in (result, voided, restored)} == {table.id} and not data
    assert voided["seq"] < restored["seq"]
    assert {each["seat"]: each["player_id"] for each in result["seats"]} == {
        f"p{number}": each.player.id for number, each in enumerate(people, 1)
    }
    assert len(league.requests) == 7 and not any(word in json.dumps(messages) for word in ("Leeds", "Boris"))
    assert [each["type"] for each in await alarms.has(1)] == ["audit.failed"]
    with pytest.raises(WebhookVerificationError):
        Webhook(alarms.secret).verify(*league.last)
    assert b"hush" not in stored_bytes(store)


async def test_an_old_secret_signs_too(client, listen, send_to):
    league = await listen()
    await send_to({"secret": OTHER_SECRET, "old_secret": league.secret}, league=league)
    await client.send_test_webhook(ADMIN_TOKEN, "league")
    assert await league.has(1) == [Webhook(OTHER_SECRET).verify(*league.last)]


async def test_a_failure_is_tried_again_under_its_id_given_up_and_resent(
    client, listen, send_to, monkeypatch
):
    monkeypatch.setattr(sender, "PAUSES", (0.01, 0.01))
    league, elsewhere = await listen(), await listen()
    league.answer = lambda: web.Response(status=307, headers={"location": elsewhere.url})
    await send_to(league=league)
    message_id = await client.send_test_webhook(ADMIN_TOKEN, "league")
    await shows(client, waiting=0, failed=1, given_up=1)
    [failure] = await client.list_webhook_failures(ADMIN_TOKEN, "league")
    assert (failure.id, failure.attempts, failure.HasField("next_time")) == (message_id, 3, False)
    assert failure.error == "HTTP 307, and redirects are not followed" and not elsewhere.requests

    league.answer = web.Response
    assert await client.resend_webhooks(ADMIN_TOKEN, "league", "a" * 24) == 0
    assert await client.resend_webhooks(ADMIN_TOKEN, "league", message_id) == 1
    await shows(client, waiting=0, failed=0, given_up=0)
    assert league.requests == [(message_id, json.loads(failure.body))] * 4


@pytest.mark.parametrize(
    ("status", "retry_after", "pauses"),
    [
        (500, "soon", (5, 300, 1800)),
        (429, "1000", (1000, 1000, 1800)),
        (503, "9" * 30, (86400,)),
        (410, "", (0,)),
    ],
)
async def test_the_pauses_grow_and_heed_the_receiver(client, listen, send_to, status, retry_after, pauses):
    league = await listen()
    league.answer = lambda: web.Response(status=status, headers={"retry-after": retry_after})
    await send_to(league=league)
    await client.send_test_webhook(ADMIN_TOKEN, "league")

    async def failure_after(attempts):
        found = await client.list_webhook_failures(ADMIN_TOKEN, "league")
        return found and found[0].attempts == attempts and found[0]

    for attempts, pause in enumerate(pauses, 1):
        failure = await eventually(lambda attempts=attempts: failure_after(attempts))
        waits = max(failure.next_time.ToMilliseconds() - failure.attempt_time.ToMilliseconds(), 0)
        assert failure.error == f"HTTP {status}" and 1000 * pause <= waits <= 1100 * pause
        await client.resend_webhooks(ADMIN_TOKEN, "league")


async def test_a_silent_receiver_delays_no_other_and_loses_nothing(api, client, listen, send_to, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT", 600)
    monkeypatch.setattr(sender, "CLAIM_LASTS", 600_000)
    monkeypatch.setattr(collector, "MOST_WAITING", 10)
    monkeypatch.setattr(result_source, "AT_A_TIME", 5)
    league, silent = await listen(), await listen("silent")
    silent.is_awake.clear()
    await send_to(league=league, silent=silent)
    await add_voids(api, *range(30))
    assert tables_in(await league.has(30)) == list(range(30))
    await silent.has(sender.AT_ONCE, "requests")
    waiting = (await client.list_webhook_receivers(ADMIN_TOKEN))[1].waiting
    assert len(silent.requests) == sender.AT_ONCE and waiting < 15
    silent.is_awake.set()
    assert tables_in(await silent.has(30)) == list(range(30))


async def test_failures_are_named_paged_and_bounded(api, client, listen, send_to, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT", 0.05)
    monkeypatch.setattr(sender, "PAUSES", ())
    monkeypatch.setattr(outbox, "MOST_GIVEN_UP", 205)
    league = await listen()
    league.is_awake.clear()
    task = await send_to(league=league)
    await client.send_test_webhook(ADMIN_TOKEN, "league")
    await shows(client, given_up=1)
    assert (await client.list_webhook_failures(ADMIN_TOKEN, "league"))[0].error == "no answer in 0.05 s"
    await stop(task)
    monkeypatch.setattr(sender, "TIMEOUT", 15)
    await asyncio.gather(*(add_voids(api, number) for number in range(205)))
    await send_to({"url": league.url.replace("http:", "https:")}, league=league)
    await shows(client, waiting=0, given_up=205)
    failures = await client.list_webhook_failures(ADMIN_TOKEN, "league")
    assert tables_in(json.loads(each.body) for each in failures) == list(range(205))
    assert {each.error for each in failures} == {"no connection"}


async def test_results_that_replace_those_lost_in_a_failover_are_sent(api, client, store, listen, send_to):
    league = await listen()
    task = await send_to(league=league)
    await add_voids(api, 1, 2)
    await league.has(2)
    await shows(client, waiting=0)
    await stop(task)
    store.delete(*store.keys("fd:*:result-*"))
    await add_voids(api, 3, 4, 5)
    await send_to(league=league)
    assert tables_in(await league.has(5)) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("way", ["rebuild", "restore"])
async def test_what_waits_survives(api, client, store, listen, send_to, way):
    league = await listen()
    task, statuses = await send_to(league=league), iter((204, 410, 500))
    league.answer = lambda: web.Response(status=next(statuses, 204), headers={"retry-after": "999"})
    for number in 1, 2, 3:
        await add_voids(api, number)
        await league.has(number, "requests")
    await shows(client, waiting=1, failed=2, given_up=1)
    await stop(task)
    await add_voids(api, 4)
    await lose_and_recover(api, store, way)
    await send_to(league=league)
    assert tables_in(await league.has(3)) == [1, 3, 4]
    await shows(client, waiting=0, failed=1, given_up=1)


async def test_only_the_admin_is_answered_and_a_receiver_can_be_forgotten(client, store, listen, send_to):
    await stop(await send_to(league=await listen()))
    calls = client.list_webhook_failures, client.resend_webhooks, client.send_test_webhook
    for call in *calls, client.forget_webhook_receiver, lambda token, _: client.list_webhook_receivers(token):
        with pytest.raises(Refused, match="needs the admin token"):
            await call("", "league")
    await client.send_test_webhook(ADMIN_TOKEN, "league")
    await client.forget_webhook_receiver(ADMIN_TOKEN, "league")
    assert not store.keys("*webhook*")
    for call in calls:
        with pytest.raises(Refused, match="no receiver of that name"):
            await call(ADMIN_TOKEN, "league")
