"""A seat's entropy, its checks of the host, and its receipt."""

import asyncio
import base64
import hashlib

import pytest
from google.protobuf.json_format import ParseDict

from facedown.bots import bot_named
from facedown.client import AsyncClient, BadMove, BadReceipt, HistoryLost, Passing, Refused, Ticket, Unfair
from facedown.v1.table_pb2 import TABLE_STATE_FINISHED, TABLE_STATE_REVEALING, Update
from tests.support.playing import SHORT, against_bots, default_bot, lines_of, remember_table, until_asked


@pytest.mark.parametrize(("game", "options"), [("cockroach", SHORT), ("cosmic", {"hands": 2})])
async def test_bots_play_a_game_and_every_seat_s_entropy_is_in_it(client, game, options):
    table = (await client.create_table(game, 3, options=options)).table
    seats = [await client.join(table.id, passing=Passing(0)) for _ in range(3)]
    last, *_ = await asyncio.gather(*(seat.play(bot_named(game, "strong")) for seat in seats))
    assert last.table.state == TABLE_STATE_FINISHED
    assert [player.entropy for player in last.table.players] == [seat.ticket.entropy for seat in seats]
    assert "timed-out" not in {happening.kind for happening in seats[0].story}


async def test_a_restarted_client_still_reveals(api, client):
    seat = await against_bots(client)
    assert seat.table.state == TABLE_STATE_REVEALING
    assert seat.table.players[0].entropy_hash == hashlib.sha256(seat.ticket.entropy).digest()
    async with AsyncClient(api.address) as restarted:
        again = await restarted.resume(Ticket.from_json(seat.ticket.to_json()))
        assert (await again.play(default_bot)).table.players[0].entropy == seat.ticket.entropy
    assert seat.ticket.token not in repr(seat.ticket)


async def test_a_bad_signature_after_a_hand_stops_play_and_stays_in_the_receipt(relay, relayed, tmp_path):
    def forge(update):
        update.signature = update.signature and bytes(64)

    relay.alter, receipt = forge, tmp_path / "receipt.jsonl"
    seat = await against_bots(
        relayed, "cosmic", {"hands": 50, "max_bet": 2}, receipt=receipt, passing=Passing(0)
    )
    with pytest.raises(Unfair, match="signature"):
        await seat.play(default_bot)
    evidence = [line["update"] for line in lines_of(receipt) if "update" in line][-1]
    assert base64.b64decode(evidence["signature"]) == bytes(64)
    assert "over" not in evidence


async def test_a_receipt_has_everything_once_across_a_crash(client, tmp_path):
    receipt = tmp_path / "receipt.jsonl"
    seat = await against_bots(client, receipt=receipt)
    prompt = await until_asked(seat)
    with pytest.raises(BadMove):
        await seat.act("accept")
    head = await seat.sign_head()
    with receipt.open("a") as file:
        file.write('{"update":{"se')
    seat = await client.resume(seat.ticket, receipt=receipt)
    await seat.play(default_bot)

    ticket, (first, *lines) = seat.ticket, lines_of(receipt)
    assert first == {
        "format": "facedown-receipt",
        "version": 1,
        "table": ticket.table_id,
        "seat": "p1",
        "commitment": seat.table.commitment.hex(),
        "host_key": seat.table.host_key.hex(),
        "entropy": seat.table.players[0].entropy.hex(),
    }
    updates = [ParseDict(line["update"], Update()) for line in lines if "update" in line]
    assert updates == await client.get_history(ticket.table_id, ticket.token)
    sent = [line["sent"] for line in lines if "sent" in line]
    assert sent[0] == {"prompt_id": prompt.id, "text": "accept"}
    assert (sent[1]["prompt_id"], sent[1]["move"]["verb"]) == (prompt.id, "offer")
    assert {"head": {"seq": head.seq, "hash": head.hash.hex(), "signature": head.signature.hex()}} in lines
    assert ticket.token not in receipt.read_text()
    assert receipt.stat().st_mode & 0o777 == 0o600


async def test_another_file_is_never_taken_for_the_receipt(client, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(FileExistsError):
        await against_bots(client, receipt=notes)
    with pytest.raises(BadReceipt):
        await client.resume((await against_bots(client)).ticket, receipt=notes)
    assert notes.read_text() == "mine"
    with pytest.raises(Refused):
        await client.join("nowhere", receipt=tmp_path / "unused.jsonl")
    assert not (tmp_path / "unused.jsonl").exists()


@pytest.mark.parametrize("rewritten", [True, False])
async def test_a_restarted_seat_holds_the_log_to_its_receipt(
    client, store, start_worker, tmp_path, rewritten
):
    receipt = tmp_path / "receipt.jsonl"
    seat = await against_bots(client, receipt=receipt)
    await until_asked(seat)
    roll_back = remember_table(store, seat.table.id)
    await seat.chat("this will be lost")
    await until_asked(seat)
    roll_back()
    async with AsyncClient((await start_worker()).address) as restarted:
        if rewritten:
            await restarted.chat(seat.table.id, seat.ticket.token, "another history")
        with pytest.raises(HistoryLost):
            await until_asked(await restarted.resume(seat.ticket, receipt=receipt))


async def test_a_seat_disputes_and_exports(client):
    seat = await against_bots(client)
    last = await seat.play(default_bot)
    dispute = await seat.dispute("I doubt it")
    assert (dispute.seat, dispute.hand, dispute.note) == ("p1", 1, "I doubt it")
    assert last.hash.hex() in await seat.export()
