"""A seat with a player: its key, its other devices, a missing reveal, kept seats and rematches."""

from random import Random

import pytest

from facedown.bots import bot_named
from facedown.client import AsyncClient, BadMove, Passing, Refused, Ticket
from facedown.v1.table_pb2 import TABLE_STATE_FINISHED
from tests.support.api import ADMIN_TOKEN, kinds
from tests.support.commands import facedown, saved
from tests.support.playing import (
    SHORT,
    against_bots,
    another_device,
    collect,
    default_bot,
    lines_of,
    new_player,
    running,
    until,
    until_asked,
)


@pytest.fixture
async def ann(client):
    return await new_player(client)


def remarks(verdict):
    return [(remark.kind, *remark.seats) for remark in verdict.remarks]


def audited(tmp_path, record, receipt):
    return facedown("audit", saved(tmp_path, "record.jsonl", record), "--receipt", receipt)


@pytest.mark.parametrize(("game", "options"), [("cockroach", SHORT), ("cosmic", {"hands": 2})])
async def test_a_player_signs_every_move_and_its_receipt_passes(client, ann, tmp_path, game, options):
    receipt = tmp_path / "receipt.jsonl"
    seat = await against_bots(client, game, options, player=ann, receipt=receipt, passing=Passing(0))
    last = await seat.play(bot_named(game, "random"), Random(1))
    mine, (heading, *lines) = last.table.players[0], lines_of(receipt)
    assert mine.player_id == (await client.get_player(ann)).player.id
    assert (len(mine.public_key), mine.allow_missing_reveal) == (32, True)
    assert (heading["version"], heading["player_id"]) == (2, mine.player_id)
    assert heading["public_key"] == mine.public_key.hex()
    assert any("head" in line for line in lines)
    assert seat.ticket.private_key.hex() not in receipt.read_text() + repr(seat.ticket)
    assert remarks(await seat.audit()) == []
    assert audited(tmp_path, await seat.export(), receipt).exit_code == 0


async def test_without_a_player_a_seat_is_as_released(client):
    seat = await against_bots(client, options={})  # the bots could end a short game by themselves
    prompt = await until_asked(seat)
    await client.act(seat.table.id, seat.ticket.token, prompt.id, prompt.structured_default)
    await client.close_table(seat.table.id, ADMIN_TOKEN)
    assert '"v":2' not in await seat.export()
    assert "private_key" not in seat.ticket.to_json()


async def test_a_restart_keeps_the_key(client, ann):
    first = await against_bots(client, player=ann)
    seat = await client.resume(Ticket.from_json(first.ticket.to_json()))
    await seat.play(default_bot)
    assert remarks(await seat.audit()) == []


async def test_a_second_device_sets_its_key_only_to_move_and_the_first_is_told(client, ann, tmp_path):
    receipts, told = [tmp_path / "laptop.jsonl", tmp_path / "phone.jsonl"], []
    laptop = await against_bots(client, player=ann, receipt=receipts[0])
    laptop.on_remark = told.append
    await until_asked(laptop)
    phone = await client.join(laptop.table.id, player=await another_device(client, ann), receipt=receipts[1])
    prompt = await until_asked(phone)
    assert (phone.seat, phone.has_key, phone.ticket.entropy) == ("p1", False, b"")
    await phone.chat("looking")
    with pytest.raises(BadMove):
        await phone.act("hello")
    assert "rekeyed" not in kinds(await client.get_history(laptop.table.id))

    await phone.act(prompt.default_move)
    await phone.play(default_bot)
    await collect(laptop.updates(), [])
    assert [remark.kind for remark in told] == ["rekeyed"] and phone.remarks == []
    assert "own entropy" in laptop.checked and "own entropy" not in phone.checked
    assert remarks(await phone.audit()) == remarks(await laptop.audit()) == [("rekeyed", "p1")]
    for receipt in receipts:
        assert audited(tmp_path, await phone.export(), receipt).exit_code == 0


async def test_a_device_without_the_key_passes_no_window(client, ann):
    laptop = await against_bots(client, "cosmic", {"powers": []}, player=ann, passing=None)
    await until_asked(laptop)
    phone = await client.join(laptop.table.id, player=ann, passing=Passing(60))
    async with running(collect(phone.updates(), [])):
        await until(lambda: phone.prompt)
        assert phone.passes_in is None


async def test_signing_others_out_ends_their_seat_and_not_this_one(client, ann):
    laptop = await against_bots(client, player=ann)
    await until_asked(laptop)
    phone = await client.join(laptop.table.id, player=await another_device(client, ann))
    old = laptop.ticket
    async with running(collect(laptop.updates(), seen := [])):
        await client.sign_out(ann, others=True)
        await laptop.chat("alone now")
        await until(lambda: "chat" in kinds(seen))
    assert kinds(seen) == ["rotated", "chat"] and laptop.ticket.token != old.token
    with pytest.raises(Refused) as caught:
        await collect(phone.updates(), [])
    assert caught.value.reason == "WRONG_TOKEN"
    restarted = await client.resume(old, player=ann)
    assert (await restarted.play(default_bot)).table.state == TABLE_STATE_FINISHED


async def test_a_play_stream_signs_and_outlives_its_token(client, ann):
    seat = await against_bots(client, player=ann)
    await until_asked(seat)
    stream, refusals, has_rotated = client.play_stream(), [], False
    number = stream.subscribe_seat(seat.ticket, player=ann)
    async for batch in stream:
        refusals += (each.status.reason for each in (*batch.results, *batch.errors) if each.status.reason)
        for each in batch.updates:
            if each.update.prompt.id and not each.behind and "rotated" not in kinds([each.update]):
                if not has_rotated:
                    has_rotated = True
                    await client.sign_out(ann, others=True)
                stream.move(number, each.update.prompt.id, each.update.prompt.structured_default)
    history = await client.get_history(seat.table.id)
    assert (refusals, history[-1].table.state) == ([], TABLE_STATE_FINISHED)
    assert "rotated" in kinds(history)


async def test_a_ticket_of_a_seat_that_was_given_up_accuses_nobody(client, ann):
    table = (await client.create_table("cockroach", 3, bots=1)).table
    first = await client.join(table.id, player=ann)
    await first.leave()
    await client.join(table.id, player=ann)
    await client.join_table(table.id)
    with pytest.raises(Refused, match="does not have that seat"):
        await collect((await client.resume(first.ticket, player=ann)).updates(), [])


async def test_whoever_reveals_too_late_is_told_at_once_and_plays_on(start_worker):
    async with AsyncClient((await start_worker(reveal_seconds=1)).address) as client:
        seat, told = await against_bots(client, player=await new_player(client)), []
        seat.on_remark = told.append
        async for update in client.watch(seat.table.id, after_seq=0):
            if "started" in kinds([update]):
                break
        await until_asked(seat)
        assert [remark.kind for remark in told] == ["entropy-left-out"]
        await seat.play(default_bot)
        assert seat.checked == ["signatures", "commitment", "first deal"]
        assert remarks(await seat.audit()) == [("entropy-left-out", "p1")]


async def test_a_player_can_refuse_to_sign_or_to_do_without_a_reveal(client, ann):
    seat = await against_bots(client, player=ann, sign=False, allow_missing_reveal=False)
    assert (seat.table.players[0].public_key, seat.table.players[0].allow_missing_reveal) == (b"", False)


async def test_a_player_s_table_keeps_seats_and_tells_of_its_rematch(client, ann):
    bob = await client.create_player("Bob")
    made = await client.create_table("cockroach", 3, bots=1, player=ann, reserved_for=[bob.player.id])
    assert made.table.stand_in and not (await client.create_table("cockroach", 3)).table.stand_in
    first = await client.join(made.table.id, player=ann)
    with pytest.raises(Refused, match="kept for other players"):
        await client.join(made.table.id, "Stranger")
    second = await client.join(made.table.id, player=bob.token)
    assert [(each.table_id, each.seat) for each in await client.list_seats(bob.token)] == [
        (made.table.id, "p2")
    ]
    await client.close_table(made.table.id, ann)

    async with running(collect(second.watch_rematch(), news := [])):
        rematch = (await first.rematch()).table
        await until(lambda: news)
    assert news[0].id == rematch.id and bob.player.id in news[0].reserved_for


async def test_a_seat_reads_the_ruling_on_its_dispute(client, ann):
    seat = await against_bots(client, player=ann)
    await until_asked(seat)
    dispute = await seat.dispute("I doubt it")
    await client.rule_on_dispute(dispute.id, ADMIN_TOKEN, upheld=True, note="So do I")
    assert [(each.ruling.upheld, each.ruling.note) for each in await seat.disputes()] == [(True, "So do I")]


async def test_a_dispute_whose_reply_is_lost_during_a_sign_out_is_filed_once(client, ann, monkeypatch):
    seat, file = await against_bots(client, player=ann), client.file_dispute
    await until_asked(seat)

    async def file_twice(*arguments, **options):
        if seat.ticket.token == old:
            await file(*arguments, **options)
            await client.sign_out(ann, others=True)
        return await file(*arguments, **options)

    monkeypatch.setattr(client, "file_dispute", file_twice)
    old = seat.ticket.token
    dispute = await seat.dispute("I doubt it")

    assert [each.id for each in await seat.disputes()] == [dispute.id] and seat.ticket.token != old


async def test_a_player_is_renamed_found_exported_recovered_and_deleted(client):
    made = await client.create_player("Ann")
    assert (await client.describe_sign_in()).guests
    await client.rename_player(made.token, "Anna")
    assert [each.id for each in await client.list_players(ADMIN_TOKEN, name="anna")] == [made.player.id]
    assert "Anna" in await client.export_player(made.token)
    token = (await client.sign_in(recovery_code=await client.replace_recovery_code(made.token))).token
    with pytest.raises(ValueError, match="exactly one"):
        await client.sign_in()
    await client.delete_player(token)
    assert (await client.get_player(player_id=made.player.id)).player.deleted
