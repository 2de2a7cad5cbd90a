"""`facedown play` and `facedown tables` as real processes."""

import asyncio
import datetime
import json
import re

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from facedown.store.names import stream_key
from facedown.v1.table_pb2 import PRESENCE_HERE, TABLE_STATE_FINISHED
from tests.cli.terminals import DEFAULTS, table_in
from tests.support.api import ADMIN_TOKEN, eventually, kinds
from tests.support.processes import free_port


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("cockroach -o losing-count=2", "and loses."),
        ("cosmic --preset balanced -o hands=2 --pass-delay 0", " chips."),
        ("""cosmic --preset as-written -o hands=1 -o 'handicap={"clone": 30}' --pass-delay 0""", " chips."),
    ],
)
async def test_a_whole_game_from_a_pipe_ends_in_a_record_that_passes_with_its_receipt(
    facedown, client, line, ending
):
    output = await facedown(f"play {line} --seats 3", "help\nrules\n" + DEFAULTS)
    assert (
        ending in output
        and "Checked and sound: signatures, commitment, your entropy and first deal." in output
    )
    assert "The record passes" in output and "Not checked" not in output and "Remark" not in output
    assert (await client.get_table(table_in(output))).table.state == TABLE_STATE_FINISHED
    await facedown(re.search(r"Check every move: facedown (.*)", output)[1])


async def test_seeker_s_wider_questions_can_be_typed(facedown, api):
    options = {"powers": {"names": ["seeker", "mind"]}, "deck": {"counts": {"6": 16}}}
    for _ in range(40):  # until the terminal's seat is dealt Seeker
        table = await api.table("cosmic", 2, joining=1, preset="as-written", options={"cosmic": options})
        answers = await facedown(f"play {table.id} --hold", "seeker p1 holds exactly 8 below 7\nquit\n")
        if (await api.now(table)).view.cosmic.seats[1].power == "seeker":
            break
    await api.act(table, "p1", "pass")
    told = [each.text for update in await api.history(table) for each in update.happenings]
    assert "Does p1 hold exactly 8 Attacks below 7? Yes." in told, answers


async def test_refusals_are_explained_and_the_seat_outlives_the_process(facedown, client, tmp_path):
    script = "\ufeffaccept\r\nofer p2\nsay [bold]hi\x1b[2J :pig:\nrules\ndefault\n"
    output = await facedown("play cockroach --name '[red]Ada'", script)
    for words in (
        "must offer one",
        "Did you mean 'offer'?",
        "» [red]Ada (p1): [bold]hi\ufffd[2J :pig:",
        "is kept",
    ):
        assert words in output
    table_id = table_in(output)
    folder = tmp_path / "facedown" / "seats" / f"{table_id}-p1"
    assert (folder / "token").read_text().strip() not in output
    assert {(folder / name).stat().st_mode & 0o777 for name in ("seat.json", "token")} == {0o600}

    output = await facedown(f"play {table_id}", DEFAULTS, server="")  # it remembers the server too
    assert "You are p1" in output and "Checked and sound" in output
    assert kinds(await client.get_history(table_id)).count("joined") == 4
    assert table_in(await facedown(f"play {table_id} --rematch", "quit\n")) != table_id


async def test_a_wrong_secret_is_announced_with_the_evidence(facedown, relay):
    def swap_secret(update):
        if update.over:
            update.table.secret = bytes(32)

    relay.alter = swap_secret
    output = await facedown("play cockroach -o losing_count=2", DEFAULTS, status=1, server=relay.address)
    assert "DO NOT TRUST THIS GAME" in output and "receipt.jsonl" in output
    assert "Checked" not in output


async def test_the_last_person_to_leave_ends_the_table(facedown):
    assert "everybody has left" in await facedown("play cockroach", "default\nleave\n")


async def test_friends_meet_in_terminals_and_one_comes_back_after_a_hang_up(api, client, terminal):
    host = terminal(f"play cockroach --seats 4 --bots 0 --turn-seconds 0 --server {api.address}")
    invitation, table_id = (await host.shows(r"facedown (play (\w+) --server [\d.:]+)\s")).groups()
    friend = terminal(invitation)
    await friend.shows("You are p2")  # although the same user keeps p1, since that is open elsewhere
    host.type("bots\r")
    await host.shows("offer SEAT CARD as CLAIM")
    host.kill()
    host.wait()

    host = terminal(invitation)
    card = (await host.shows(r"p1 is dealt (\w+)"))[1]
    await host.shows("Your turn")
    host.type(f"offer p2 {card} as king\r")
    await friend.shows('p1 tells p2 "K"')
    host.type("\x03")
    await host.shows("Your seat is kept")
    assert await asyncio.to_thread(host.wait) == 0
    assert (await client.get_table(table_id)).table.players[0].presence == PRESENCE_HERE


async def test_a_spectator_sees_the_game_and_no_hand(facedown):
    output = await facedown("play cockroach --watch -o losing_count=2 --bot-millis 20")
    assert re.search(r"p\d Bot \d .* loses", output)
    assert "Your hand" not in output and "is dealt" not in output


async def test_mistakes_get_a_sentence(facedown, api):
    full = await api.table()
    for line, status, words in [
        ("play cockroch", 2, "Did you mean 'cockroach'?"),
        ("play cockroach --seats 2", 2, "3 to 12 seats"),
        (f"play {full.id}", 1, "--watch"),
        (f"play cockroach --server 127.0.0.1:{free_port()}", 1, "facedown serve"),
        ("tables", 1, "admin token. Give it with --token"),
    ]:
        assert words in await facedown(line, status=status)


async def test_the_host_lists_inspects_and_closes_tables(facedown, api, client, store, start_worker):
    sound, broken = await api.table(joining=0), await api.table()
    await api.join(sound, name="[red]Ada")
    store.xdel(key := stream_key(broken.id, "log"), store.xrange(key)[1][0])
    store.delete(stream_key(broken.id, "checkpoint"))
    other = await start_worker()

    async def halted():
        return (await other.call("ListTables", ADMIN_TOKEN, all_live=True)).halted_table_ids

    await eventually(halted)
    admin = {"admin_token": ADMIN_TOKEN, "server": other.address}
    assert re.search(
        rf"{broken.id} +halted.*{sound.id} +cockroach +open +1/3", await facedown("tables", **admin), re.S
    )
    assert "p1 [red]Ada" in await facedown(f"tables inspect {sound.id}", **admin)
    await facedown(f"tables --token {ADMIN_TOKEN} close {sound.id}")
    assert (await client.get_table(sound.id)).table.close_reason == "admin"
    assert json.loads(await facedown("tables list --json", **admin)) == {
        "tables": [],
        "halted_table_ids": [broken.id],
    }


async def test_tls_needs_a_certificate_that_is_trusted(facedown, start_worker, tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem, files = (
        serialization.Encoding.PEM,
        {"tls_cert": tmp_path / "cert.pem", "tls_key": tmp_path / "key.pem"},
    )
    files["tls_cert"].write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    files["tls_key"].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    server = (await start_worker(**files)).address.replace("127.0.0.1", "localhost")
    trusted, untrusted = await asyncio.gather(
        facedown("play --tls-ca cert.pem", server=server), facedown("play --tls", server=server, status=1)
    )
    assert "cockroach" in trusted
    assert "not trusted" in untrusted
