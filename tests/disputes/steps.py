"""What the tests of disputes have in common."""

import io

from facedown.host.sections import all_sections
from facedown.store import backup as backups
from facedown.store.backup_file import Backup
from tests.support.api import ADMIN_TOKEN
from tests.support.audit_calls import call
from tests.support.player_calls import new_player


def read(api, filed, token, **fields):
    return call(api, "GetDispute", token, dispute_id=filed.id, **fields)


async def report(api, filed, token, **fields):
    return (await read(api, filed, token, **fields)).report


async def rule(api, filed, token=ADMIN_TOKEN, **fields):
    return (await call(api, "RuleOnDispute", token, dispute_id=filed.id, **fields)).dispute


async def listed(api, token=ADMIN_TOKEN, **fields):
    """The ids, two to a page."""
    page = await call(api, "ListDisputes", token, page_size=2, **fields)
    found = list(page.disputes)
    while page.next_page_token:
        page = await call(api, "ListDisputes", token, page_size=2, page_token=page.next_page_token, **fields)
        found += page.disputes
    return [each.id for each in found]


def newest_first(filed):
    by_time = sorted(filed, key=lambda each: (each.create_time.ToMilliseconds(), each.id))
    return [each.id for each in reversed(by_time)]


def audiences(found):
    return {seat for line in found.story for seat in line.audience}


async def seated(api, game, *names, **fields):
    table = await api.table(game, len(names), joining=0, **fields)
    for name in names:
        await api.join(table, name=name)
    return table


async def seated_players(api, *names):
    """A table of Cockroach Poker for three, and what CreatePlayer gave each of these."""
    table, players = await api.table(joining=0), [await new_player(api, name) for name in names]
    for player in players:
        joined = await api.call("JoinTable", player.token, table_id=table.id)
        table.tokens[joined.seat] = joined.token
    return table, players


async def play_hand(api, table):
    """Default moves, until a hand of Cosmic Poker has ended."""
    hand = (now := await api.now(table)).view.cosmic.hand_number
    while now.view.cosmic.hand_number == hand and not now.over:
        await api.act(table, now.waiting[0].seat)
        now = await api.now(table)


async def backed_up(log):
    await backups.back_up(log.servers, all_sections(log), file := io.BytesIO())
    return Backup(file)


async def restore(log, store, backup):
    store.flushall()
    await backups.restore(log.servers, all_sections(log), backup)
    await backups.rebuild_all(all_sections(log))
    await backups.finish_restore(log.servers)
