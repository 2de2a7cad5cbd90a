"""The shared list of lies, and what only the record or a reply gives away."""

from dataclasses import replace

import pytest

from facedown.client import HistoryLost, Unfair
from tests.dishonest_hosts import LIES, OTHER_KEY, P1_ENTROPY, P1_JOIN, SMALL_ORDER_KEY, WARNINGS
from tests.support.playing import against_bots, collect, default_bot, new_player, running, until


@pytest.fixture
async def game(client):
    """The ticket of p3, and the updates that an honest host sent it."""
    made = await client.create_table("cockroach", 3)
    table_id = made.table.id
    first = await client.join_table(table_id, **P1_JOIN)
    await client.join_table(table_id, "Cy")
    seat = await client.join(table_id, player=await new_player(client))
    async with running(collect(seat.updates(), updates := [])) as following:
        await until(lambda: any(each.kind == "revealed" for each in seat.story))
        await client.reveal_entropy(table_id, first.token, P1_ENTROPY)
        await client.close_table(table_id, made.owner_token)
        await following
    return seat.ticket, updates


async def shown(updates, ticket, relay, relayed):
    relay.history = updates
    seat = await relayed.resume(ticket)
    await collect(seat.updates(), [])
    return seat


async def test_the_truth_passes_every_check(game, relay, relayed):
    ticket, updates = game
    seat = await shown(updates, ticket, relay, relayed)
    assert (seat.checked, seat.remarks) == (["signatures", "commitment", "own entropy", "first deal"], [])


async def test_every_lie_is_caught(game, relay, relayed):
    (ticket, updates), caught = game, {}
    for lie in LIES:
        try:
            await shown(lie.told(updates), ticket, relay, relayed)
        except (Unfair, HistoryLost) as error:
            caught[lie.name] = error.reason
    assert caught == {lie.name: lie.reason for lie in LIES}


async def test_every_warning_is_given(game, relay, relayed):
    ticket, updates = game
    for lie in WARNINGS:
        seat = await shown(lie.told(updates), ticket, relay, relayed)
        assert [remark.kind for remark in seat.remarks] == [lie.reason]


async def test_a_key_that_is_swapped_at_the_join_is_caught_before_any_move(client, monkeypatch):
    join_table = client.join_table
    monkeypatch.setattr(
        client, "join_table", lambda *given, **named: join_table(*given, **named | {"public_key": OTHER_KEY})
    )
    with pytest.raises(Unfair, match="does not show the key"):
        await against_bots(client, sign=True)


async def test_a_host_key_under_which_anyone_can_sign_is_refused(client):
    seat = await against_bots(client)
    with pytest.raises(Unfair, match="not sound"):
        await client.resume(replace(seat.ticket, host_key=SMALL_ORDER_KEY))


async def test_the_record_must_pass_and_be_the_game_that_was_shown(client):
    seat, other = await against_bots(client, sign=True), await against_bots(client, sign=True)
    for each in (seat, other):
        await each.play(default_bot)
    record = await seat.export()
    assert (await seat.audit()).remarks == []
    for forged in (record.replace(" as ", " as  ", 1), await other.export()):
        with pytest.raises((Unfair, HistoryLost)):
            await seat.audit(forged)
