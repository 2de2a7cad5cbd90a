"""The file of receivers, real jobs processes, and `facedown webhooks`."""

import asyncio
import json

import pytest
from aiohttp import web
from typer.testing import CliRunner

from facedown.cli.webhooks import command
from facedown.webhooks.receivers import BadReceivers, read_receivers
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, eventually

SECRET = "whsec_" + "QUJD" * 8
GOOD = f'[league]\nurl = "http://127.0.0.1/hook"\nsecret = "{SECRET}"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_any_editor_saves_it(tmp_path, encoding):
    (file := tmp_path / "hooks.toml").write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    assert read_receivers(str(file))["league"].secret == b"ABC" * 8


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD.replace("http:", "file:"), "league.url"),
        (GOOD.replace("QUJD", "", 1), "24 to 64 bytes"),
        (GOOD.replace("whsec_", ""), "'whsec_'"),
        (GOOD.replace("QUJD", "QU!D", 1), "league.secret"),
        (GOOD + 'events = ["result"]', "'result.added'"),
        (GOOD + "event = []", "league.event"),
        (GOOD.replace("league", '"a b"'), "a b"),
        (GOOD.removeprefix("[league]"), "url"),
        (GOOD + GOOD, "is not TOML"),
        ("".join(GOOD.replace("league", f"r{number}") for number in range(21)), "at most 20"),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_explained_without_its_secret(tmp_path, text, words):
    (file := tmp_path / "hooks.toml").write_text(text)
    with pytest.raises(BadReceivers) as caught:
        read_receivers(str(file))
    assert words in str(caught.value) and "QUJD" not in str(caught.value)


def test_serve_does_not_start_without_its_file(processes):
    done = processes.run("serve", "--webhooks", "missing.toml")
    assert done.returncode == 2 and "Cannot read the webhooks' file missing.toml" in done.stderr


async def test_a_result_comes_though_the_jobs_are_killed_while_sending(
    api, store, listen, send_to, processes, redis_url, tmp_path
):
    async def webhooks(*arguments):
        arguments = ["--server", api.address, "--token", ADMIN_TOKEN, *arguments]
        return (
            await asyncio.to_thread(CliRunner().invoke, command, arguments, catch_exceptions=False)
        ).output

    async def is_listed(words, *arguments):
        return words in await webhooks(*arguments)

    league, file = await listen(), tmp_path / "hooks.toml"
    league.secret = (await webhooks("secret")).strip()
    league.is_awake.clear()
    file.write_text(f'[league]\nurl = "{league.url}"\nsecret = "{league.secret}"\n')
    assert "no receivers" in await webhooks("list")
    jobs = processes.start("jobs", "--webhooks", str(file), redis=redis_url)
    table = await audit_calls.short_game(api, bots=2)
    [sent] = await league.has(1, "requests")
    jobs.kill()
    assert (sent["type"], sent["data"]["table_id"]) == ("result.added", table.id)

    league.answer = lambda: web.Response(status=410)
    league.is_awake.set()
    [due] = store.keys("fd:{host}:webhook:*:due")
    store.zincrby(due, -30_000, message_id := league.requests[0][0])  # its claim has run out
    await send_to(league=league)
    await eventually(
        lambda: is_listed(f"{message_id}  result.added  HTTP 410; 1 attempt, given up", "failures", "league")
    )
    assert "0 waiting, 1 failed, 1 given up. Last delivery: never." in await webhooks("list")
    assert (
        json.loads(json.loads(await webhooks("failures", "league", "--json"))["failures"][0]["body"]) == sent
    )
    league.answer = web.Response
    assert await webhooks("resend", "league") == "1 message will be sent again.\n"
    await league.has(1)
    await webhooks("test", "league")
    assert [each["type"] for each in await league.has(2)] == ["result.added", "webhook.test"]
    assert league.taken[0] == league.requests[0]
