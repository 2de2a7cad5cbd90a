"""Players on each kind of Redis, and through a backup and a rebuild."""

import io

import pytest

from facedown.host.sections import all_sections
from facedown.store import backup
from facedown.store.backup_file import Backup
from facedown.store.sections import CannotCopy
from facedown.table_store.log import TableLog
from tests.support.api import ADMIN_TOKEN, new_id, outcome
from tests.support.player_calls import (
    erased,
    new_player,
    new_players,
    player_call,
    second_device,
    table_of,
    who,
)


async def backed_up(servers):
    file = io.BytesIO()
    assert not (await backup.back_up(servers, all_sections(TableLog(servers)), file)).broken
    return Backup(file)


async def test_players_go_on_after_a_restore(deployment, servers, start_worker, provider):
    api, sections, request_id = (
        await start_worker(**provider.settings),
        all_sections(TableLog(servers)),
        new_id(),
    )
    (ann, bo, cy), gone = await new_players(api), await new_player(api, "Gone")
    await player_call(api, "DeletePlayer", gone.token)
    table, ended = await table_of(api, ann, bo, cy), await second_device(api, ann.token)
    await player_call(api, "SignOut", ann.token, others=True)
    link_code = (await player_call(api, "CreateLinkCode", ann.token)).link_code
    linked = await player_call(api, "SignIn", bo.token, jwt=provider.token(), request_id=request_id)
    await erased(api, gone.player.id)
    await player_call(api, "DeletePlayer", cy.token)
    copy = await backed_up(servers)
    with pytest.raises(CannotCopy):
        await backup.restore(servers, sections, copy)
    await erased(api, cy.player.id)

    deployment.empty()
    await backup.restore(servers, sections, copy)
    rebuilt = await backup.rebuild_all(sections)
    assert (copy.manifest.version, rebuilt.counts["players"], rebuilt.broken) == (2, 4, {})
    api = await start_worker(**provider.settings)
    tokens = ann.token, ended, gone.token
    assert [await who(api, each) for each in tokens] == [ann.player.id, "WRONG_TOKEN", "WRONG_TOKEN"]
    for code in {"link_code": link_code}, {"recovery_code": ann.recovery_code}:
        assert (await player_call(api, "SignIn", **code)).player == ann.player
    assert await player_call(api, "SignIn", jwt=provider.token(), request_id=request_id) == linked
    assert await outcome(api.as_seat("GetTable", table, "p1")) == "WRONG_TOKEN"
    assert (await api.join(table, token=ann.token)).rejoined
    assert [each.table_id for each in (await player_call(api, "ListSeats", bo.token)).seats] == [table.id]
    assert list((await player_call(api, "ListPlayers", ADMIN_TOKEN, name="boris")).players) == [bo.player]
    assert len((await player_call(api, "ListPlayers", ADMIN_TOKEN)).players) == 2
    await erased(api, cy.player.id)
    names = [each.name for each in (await api.as_seat("GetTable", table, "p1")).table.players]
    assert names[:2] == ["Annabel", "Boris"] and names[2] != "Cyril"


@pytest.mark.parametrize("deployment", ["standalone"], indirect=True)
async def test_a_backup_has_version_2_only_if_it_holds_something_new(deployment, servers, api):
    async def version():
        return (await backed_up(servers)).manifest.version

    await api.table()
    assert await version() == 1
    await api.table(strict_deal=True)
    assert await version() == 2
    for primary in deployment.primaries():
        primary("DEL", *primary("KEYS", "fd:*:log:*"))
    await new_player(api)
    assert await version() == 2
