"""`facedown moderation`, and what a player types."""

import asyncio
import json
import shlex

from typer.testing import CliRunner

from facedown.cli import moderation, profile
from tests.support.api import ADMIN_TOKEN
from tests.support.audit_calls import command
from tests.support.moderation_calls import impose, moderate, report
from tests.support.player_calls import table_of, who


async def run(module, api, line, status=0):
    """In a thread of this process."""
    token = ["--token", ADMIN_TOKEN] * (module is moderation)
    arguments = ["--server", api.address, *token, *shlex.split(line)]
    done = await asyncio.to_thread(CliRunner().invoke, module.command, arguments, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


async def test_the_admin_reads_a_report_and_bans(api, people):
    ann, bo, _ = people
    table = await table_of(api, *people)
    assert await run(moderation, api, "reports") == "There are no such reports.\n"
    await api.as_seat("Chat", table, "p2", text="[bold]You stink")
    report_id = await report(api, ann, bo, note="Rude", table_id=table.id)
    assert report_id in await run(moderation, api, "reports")
    assert "[bold]You stink" in await run(moderation, api, f"show {report_id}")
    await run(moderation, api, f"close {report_id} --note Banned")
    [closed] = json.loads(await run(moderation, api, "reports --all --json"))["reports"]
    assert closed["resolution"] == "Banned"

    assert "a number and a unit" in await run(moderation, api, f"ban {bo.player.id} --for 7 --reason x", 2)
    assert "ten years" in await run(moderation, api, f"ban {bo.player.id} --for 999999w --reason x", 1)
    assert "(Boris) is banned for good: Rude" in await run(
        moderation, api, f"ban {bo.player.id} --for good --reason Rude"
    )
    assert await who(api, bo.token) == "BANNED"
    await run(moderation, api, f"mute {bo.player.id} --for 2h --reason Rude")
    await run(moderation, api, f"unban {bo.player.id}")
    lifted, muted, banned = (await run(moderation, api, "log")).splitlines()
    assert "is no longer banned." in lifted and "is muted until" in muted and "was banned for good" in banned
    [act] = (await moderate(api, "ListModerationActs", only_in_force=True)).acts
    assert act.end_time.seconds - act.create_time.seconds == 7200


async def test_a_player_mutes_blocks_and_reports_in_the_terminal(
    api, people, processes, tmp_path, monkeypatch
):
    _, bo, cy = people
    table = await table_of(api, bo, cy)
    for seat, text in ("p1", "You stink"), ("p2", "Good luck"):
        await api.as_seat("Chat", table, seat, text=text)

    async def play(typed):
        done = await command(processes, "play", table.id, "--name", "Di", stdin=typed, server=api.address)
        return done.stdout + done.stderr

    first = await play("mute p3\nmute p1\nplayer p1 report spam\nplayer p1 report chat So rude\nquit\n")
    for words in "You stink", "Name another person's seat: p1 or p2", "chat|name|cheating", "has your report":
        assert words in first
    second = await play("player p2 block\nunmute p2\nquit\n")
    assert "You stink" not in second and "Good luck" in second and "still hidden" in second
    [made] = (await moderate(api, "ListPlayerReports")).reports
    assert (made.player.name, made.note, made.table_id) == ("Boris", "So rude", table.id)

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    await run(profile, api, f"--name Di mute {bo.player.id} --undo")
    await run(profile, api, f"--name Di report {cy.player.id} stalling")
    shown = await run(profile, api, "--name Di")
    assert f"you have blocked {cy.player.id} (Cyril)" in shown and "muted" not in shown
    made.player.CopyFrom(made.reporter)
    await impose(api, "ban", made)
    assert "The host has banned you for good: Rude" in await play("quit\n")
    assert "add --yes" in await run(profile, api, "--name Di sign-out", 1)
    await run(profile, api, "--name Di sign-out --yes")
    assert not list(tmp_path.glob("facedown/players/*.json"))
