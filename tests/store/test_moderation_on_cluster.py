"""Moderation, erasure and webhooks on Redis Cluster, where a script's keys must share a slot."""

import asyncio
import io

from aiohttp import web

from facedown.host.sections import all_sections
from facedown.store import backup as backups
from facedown.store.backup_file import Backup
from facedown.table_store.log import TableLog
from tests.store.steps import on
from tests.support.api import ADMIN_TOKEN, eventually
from tests.support.club_calls import leaderboard, rated_game, void
from tests.support.moderation_calls import impose, moderate, report
from tests.support.player_calls import erased, exported, new_players, player_call, who


@on("cluster")
async def test_a_cheat_is_reported_voided_banned_and_erased_and_a_receiver_is_told_after_a_restore(
    deployment, servers, api, client, start_worker, jobs, listen, send_to
):
    async def has_given_up():
        return (await client.list_webhook_receivers(ADMIN_TOKEN))[0].given_up == 4

    league, sections = await listen(), all_sections(TableLog(servers))
    league.answer = lambda: web.Response(status=410)
    sending = await send_to(league=league)
    cheat, bo, _ = players = await new_players(api)
    table = await rated_game(api, *players)
    await report(api, bo, cheat, "cheating", table_id=table.id, note="Annabel peeks")
    await moderate(api, "SetBlocked", bo.token, player_id=cheat.player.id, blocked=True)
    await jobs()
    await void(api, table, seat="p2")
    await impose(api, "ban", cheat)
    await jobs()
    await eventually(has_given_up)
    sending.cancel()
    await asyncio.gather(sending, return_exceptions=True)

    await backups.back_up(servers, sections, file := io.BytesIO())
    deployment.empty()
    await backups.restore(servers, sections, Backup(file))
    assert not (await backups.rebuild_all(sections)).broken
    await backups.finish_restore(servers)
    api = await start_worker(replicas=1)
    assert (await who(api, cheat.token), await leaderboard(api)) == ("BANNED", [])
    assert len((await moderate(api, "ListModerationActs", only_in_force=True)).acts) == 1
    assert len((await moderate(api, "ListIgnored", bo.token)).blocked) == 1
    lines = await exported(api, ADMIN_TOKEN, player_id=cheat.player.id)
    assert {"report", "result"} <= {line.get("kind") for line in lines}

    league.answer = web.Response
    await send_to(league=league)
    assert await client.resend_webhooks(ADMIN_TOKEN, "league") == 4
    kinds = {each["type"] for each in await league.has(4)}
    assert kinds == {"result.added", "dispute.filed", "dispute.ruled", "result.voided"}

    await player_call(api, "DeletePlayer", ADMIN_TOKEN, player_id=cheat.player.id)
    await erased(api, cheat.player.id)
    [kept] = (await moderate(api, "ListPlayerReports", player_id=cheat.player.id)).reports
    assert (kept.player.deleted, kept.note) == (True, "")
