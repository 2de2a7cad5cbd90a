"""Results and ratings on the kinds of Redis that have several servers."""

import io

from facedown.host.sections import all_sections
from facedown.store import backup as backups
from facedown.store.backup_file import Backup
from facedown.table_store.log import TableLog
from tests.store.steps import on
from tests.support.club_calls import leaderboard, rated_game, results, void
from tests.support.player_calls import new_players


@on("sentinel", "cluster")
async def test_games_are_rated_voided_and_restored(deployment, servers, start_worker, jobs):
    api, sections = await start_worker(replicas=1), all_sections(TableLog(servers))
    players = await new_players(api)
    await rated_game(api, *players)
    await jobs()
    after_one = await leaderboard(api)
    second = await rated_game(api, *reversed(players))
    await jobs()
    assert [each.games for each in await leaderboard(api)] == [2, 2, 2]
    await void(api, second)
    await jobs()
    listed = await results(api, player_id=players[0].player.id)
    assert ([each.voided for each in listed], await leaderboard(api)) == ([True, False], after_one)

    await backups.back_up(servers, sections, file := io.BytesIO())
    deployment.empty()
    await backups.restore(servers, sections, Backup(file))
    await backups.rebuild_all(sections)
    await jobs()
    assert (await results(api, player_id=players[0].player.id), await leaderboard(api)) == (listed, after_one)
