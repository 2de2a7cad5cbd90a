"""Play over a WebSocket on the HTTP port."""

import asyncio
import socket as sockets
import ssl
from contextlib import AsyncExitStack, closing, suppress

import pytest
import trustme
from websockets.exceptions import ConnectionClosed, InvalidStatus

from facedown.host.worker import running_worker
from facedown.settings import Settings
from facedown.v1 import table_service_pb2 as pb
from facedown.web import upgrades
from facedown.worker import limits
from tests.support.api import Api, eventually, new_id
from tests.support.sockets import PATH, ask, hear, play_socket


@pytest.fixture
async def api(start_worker):
    return await start_worker(http_port=0)


def address_of(api):
    return f"127.0.0.1:{api.worker.http_port}"


async def ending(socket):
    """The close code and the reason, after any other messages."""
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            await socket.recv()
    return closed.value.rcvd.code, closed.value.rcvd.reason


async def play_one_move(socket, table):
    await ask(socket, subscriptions=[{"id": 1, "table_id": table.id, "token": table.tokens["p1"]}])
    [first] = await hear(socket, "updates")
    prompt = first.update.prompt
    move = {"subscription": 1, "request_id": new_id(), "prompt_id": prompt.id, "text": prompt.default_move}
    await ask(socket, moves=[move])
    [result] = await hear(socket, "results")
    assert (result.seq, result.status.reason) == (first.update.seq + 1, "")
    return move, result


async def test_a_broken_socket_is_resumed_and_its_move_retried_with_nothing_missed_or_repeated(api):
    table = await api.table()
    async with play_socket(address_of(api), table.id) as socket:
        assert socket.subprotocol == "facedown.v1"
        assert pb.PlayResponse.FromString(await socket.recv()).HasField("heartbeat")
        move, result = await play_one_move(socket, table)
    for line in ("one", "two"):
        await api.as_seat("Chat", table, "p2", text=line)

    async with play_socket(address_of(api)) as socket:
        after = {"after_seq": result.seq, "after_hash": result.hash}
        await ask(
            socket, subscriptions=[{"id": 1, "table_id": table.id, "token": table.tokens["p1"]} | after]
        )
        resumed = []
        while len(resumed) < 2:
            resumed += await hear(socket, "updates")
        await ask(socket, moves=[move])
        assert list(await hear(socket, "results")) == [result]
    assert [each.update for each in resumed] == (await api.history(table, "p1"))[result.seq :]
    assert [each.behind for each in resumed] == [True, False]


async def test_tls_carries_it(start_worker, tmp_path):
    authority, pem, trust = trustme.CA(), tmp_path / "host.pem", ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(trust)
    table, secure = (
        await (await start_worker()).table(),
        await start_worker(http_port=0, tls_cert=pem, tls_key=pem),
    )
    async with play_socket(address_of(secure), scheme="wss", ssl=trust) as socket:
        await play_one_move(socket, table)
        await ask(socket, moves=[{"subscription": 1, "text": "x" * 200_000}])
        assert (await hear(socket, "results"))[0].status.reason == "MALFORMED_MOVE"


async def test_only_the_hosts_own_pages_and_listed_origins_get_in(start_worker):
    settings = {"allowed_origins": "https://Friend.test/", "public_url": "https://club.test/cards"}
    address = address_of(await start_worker(http_port=0, **settings))

    async def status(**how):
        try:
            async with play_socket(address, **how):
                return 101
        except InvalidStatus as error:
            return error.response.status_code

    for origin in (None, f"http://{address}", "https://club.test", "https://friend.test"):
        assert await status(origin=origin) == 101
    for origin in ("null", "", "https://other.test", "http://127.0.0.1:1", "https://club.test.other.test"):
        assert await status(origin=origin) == 403
    assert await status(path=f"{PATH}?token=fd_secret") == 400
    assert await status(path="/facedown.v1.TableService/Watch") == 404
    assert await status(additional_headers={"authorization": "Basic abc"}) == 401


async def test_the_connection_header_may_be_a_list(api):
    reader, writer = await asyncio.open_connection("127.0.0.1", api.worker.http_port)
    with closing(writer):
        writer.write(
            f"GET {PATH} HTTP/1.1\r\nHost: {address_of(api)}\r\nConnection: keep-alive, Upgrade\r\n"
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n".encode()
        )
        assert (await reader.readline()).startswith(b"HTTP/1.1 101 ")


async def test_a_message_that_is_no_request_ends_the_socket_with_the_reason(api):
    too_many = pb.PlayRequest(unsubscribe=range(limits.LARGEST_BATCH + 1)).SerializeToString()
    megabyte = bytes(1 << 20)
    for message, code, words in (
        ("{}", 4003, "BAD_REQUEST: Send each PlayRequest as one binary message"),
        (b"\xff\xff", 4003, "BAD_REQUEST: The request is not a message"),
        (too_many, 4008, "LIMIT_REACHED: A batch has at most 5000 items."),
        ([megabyte] * 5, 4008, "LIMIT_REACHED: A message has at most 4,194,304 bytes."),
    ):
        async with play_socket(address_of(api)) as socket:
            await socket.send(message)
            ended = await ending(socket)
            assert (ended[0], ended[1][: len(words)]) == (code, words)
    async with play_socket(address_of(api)) as socket:
        socket.transport.write(b"\x82\xff" + (limits.LARGEST_MESSAGE + 1).to_bytes(8))  # a frame's header
        assert (await ending(socket))[0] == 1009


async def test_fragments_pings_and_a_burst_of_messages_are_all_taken_in_order(api):
    async with play_socket(address_of(api)) as socket:
        whole = pb.PlayRequest(moves=[{"request_id": "in parts"}]).SerializeToString()
        await socket.send([b"", whole[:3], whole[3:]])
        await (await socket.ping())
        for number in range(1000):
            await ask(socket, moves=[{"request_id": str(number)}])
        answered = []
        while len(answered) < 1001:
            answered += [each.request_id for each in await hear(socket, "results")]
    assert answered == ["in parts", *map(str, range(1000))]


async def test_a_socket_counts_as_a_stream_of_its_client_until_it_goes(start_worker):
    address = address_of(await start_worker(http_port=0, streams_per_client=1, proxies=1))

    def opened(client):
        return play_socket(address, additional_headers={"x-forwarded-for": client})

    async def is_let_in(client):
        async with opened(client) as socket:
            try:
                await ask(socket, moves=[{}])
                return await hear(socket, "results")
            except ConnectionClosed as closed:
                assert (closed.rcvd.code, closed.rcvd.reason[:13]) == (4008, "LIMIT_REACHED")

    first = await opened("10.0.0.1")
    await ask(first, moves=[{}])
    await hear(first, "results")
    assert not await is_let_in("10.0.0.1")
    assert await is_let_in("10.0.0.2")
    first.transport.abort()
    await eventually(lambda: is_let_in("10.0.0.1"))


async def test_a_peer_that_answers_no_ping_is_hung_up_on_and_its_quotas_are_freed(start_worker, monkeypatch):
    api = await start_worker(http_port=0, streams_per_client=1, subscriptions_per_client=1)
    watch = [{"table_id": (await api.table()).id}]

    async def can_watch():
        with suppress(ConnectionClosed):
            async with play_socket(address_of(api)) as socket:
                await ask(socket, subscriptions=watch)
                await socket.recv()  # the opening heartbeat
                return pb.PlayResponse.FromString(await socket.recv()).updates

    monkeypatch.setattr(upgrades, "PING_AFTER", 0.5)
    monkeypatch.setattr(upgrades, "PONG_WITHIN", 0.5)
    async with play_socket(address_of(api), ping_interval=None) as vanished:
        await ask(vanished, subscriptions=watch)
        await hear(vanished, "updates")
        vanished.transport.pause_reading()
        await eventually(can_watch)
        vanished.transport.resume_reading()
        assert (await ending(vanished))[0] == 1001


async def test_a_quiet_socket_hears_heartbeats_and_outlasts_the_wait_for_a_first_request(
    start_worker, monkeypatch
):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 1)
    async with play_socket(address_of(await start_worker(http_port=0, heartbeat_seconds=0.3))) as socket:
        for _ in range(5):
            assert pb.PlayResponse.FromString(await socket.recv()).HasField("heartbeat")


async def test_a_reader_that_falls_behind_is_cut_off_and_slows_nobody(api):
    table, narrow = await api.table(), sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", api.worker.http_port))
    async with play_socket(address_of(api), sock=narrow) as slow, play_socket(address_of(api)) as other:
        slow.transport.pause_reading()
        for _ in range(100):  # each result repeats its request id: 10 MB, more than the kernel holds
            await ask(slow, moves=[{"request_id": "x" * 100_000}])
        await play_one_move(other, table)
        slow.transport.resume_reading()
        code, reason = await ending(slow)
    assert (code, reason[:8]) == (4014, "TOO_SLOW")


async def test_a_draining_worker_says_so_and_does_not_wait_for_a_deaf_client(redis_url):
    async with AsyncExitStack() as running:
        worker = await running.enter_async_context(
            running_worker(Settings(redis=redis_url, port=0, http_port=0))
        )
        async with Api(f"127.0.0.1:{worker.port}", worker) as api:
            table = await api.table()
        socket, deaf = [await play_socket(address_of(api)) for _ in range(2)]
        await play_one_move(socket, table)
        deaf.transport.pause_reading()
        ended = asyncio.create_task(ending(socket))
    code, reason = await ended
    assert (code, reason[:8]) == (4014, "DRAINING")
    deaf.transport.resume_reading()
    assert (await ending(deaf))[0] == 4014
