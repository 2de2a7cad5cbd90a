"""The HTTP port without a browser: Connect, gRPC-Web, headers, CORS and TLS."""

import asyncio
import base64
import gzip
import json
import signal
import socket
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import unquote

import pytest
from google.protobuf import json_format
from google.rpc import error_details_pb2, status_pb2

from facedown.host.worker import CannotStart
from facedown.v1 import table_service_pb2 as pb
from facedown.worker.limits import LARGEST_MESSAGE
from tests.support.api import eventually
from tests.support.tools import require
from tests.web.hosts import Host, fetch

TABLES = "facedown.v1.TableService"
CONNECT_STREAM, GRPC_WEB = "application/connect+json", "application/grpc-web+proto"
JSON = {"content-type": "application/json"}


@pytest.fixture
def with_host(start_worker):
    """Starts a worker in this loop, and runs a blocking `visit(host)` beside it."""

    async def run(visit, **settings):
        api = await start_worker(http_port=0, **settings)
        return await asyncio.to_thread(visit, Host(api.worker.http_port))

    return run


def enveloped(message):
    return b"\0" + len(message).to_bytes(4) + message


def envelopes(read):
    while prefix := read(5):
        yield prefix[0], read(int.from_bytes(prefix[1:]))


def open_stream(host, method, kind, message, token=""):
    connection = HTTPConnection("127.0.0.1", host.port, timeout=90)
    headers = {"content-type": kind} | ({"authorization": f"Bearer {token}"} if token else {})
    connection.request("POST", f"/{TABLES}/{method}", enveloped(message), headers)
    return connection, envelopes(connection.getresponse().read)


def watch(host, table_id, token=""):
    return open_stream(host, "Watch", CONNECT_STREAM, json.dumps({"tableId": table_id}).encode(), token)


def grpc_web(host, method, request, token=""):
    """The messages and the trailers."""
    connection, frames = open_stream(host, method, GRPC_WEB, request.SerializeToString(), token)
    with closing(connection):
        *messages, (flags, trailers) = frames
    assert flags == 0x80
    return [data for _, data in messages], dict(
        line.split(": ", 1) for line in trailers.decode().splitlines()
    )


def refusal_of(reply):
    [detail] = reply.json()["details"]
    info = error_details_pb2.ErrorInfo.FromString(base64.b64decode(detail["value"] + "=="))
    assert info.reason == detail["debug"]["reason"] == reply.headers["trailer-facedown-reason"]
    return reply.status, reply.json()["code"], info.reason


async def test_json_plays_a_move_and_streams_it_to_each_viewer(with_host):
    def visit(host):
        table = host.table("cockroach", 3, ["Ann", "Bob", "Cy"])
        card = table.view("p1")["hand"][0].removeprefix("RANK_")
        streams = [watch(host, table.id, token) for token in (table.tokens["p1"], "")]
        for _, frames in streams:
            next(frames)
        table.act("p1", f"offer p2 {card} as king")
        own, public = (json.loads(next(frames)[1])["update"]["view"]["cockroach"] for _, frames in streams)
        assert own["chain"] == public["chain"] == [{"seat": "p1", "target": "p2", "claim": "RANK_K"}]
        assert own["card"] == f"RANK_{card}"
        assert "card" not in public and "hand" not in public

        host.call("CloseTable", table.owner, table_id=table.id)
        for connection, frames in streams:
            (_, last), end = frames
            assert json.loads(last)["update"]["over"]
            assert (end[0], json.loads(end[1])) == (2, {})
            connection.close()

    await with_host(visit)


async def test_refusals_have_their_code_reason_and_sentence(with_host):
    def visit(host):
        table = host.table("cockroach", 3, ["Ann", "Bob", "Cy"])
        move = {"table_id": table.id, "prompt_id": table.now("p1")["prompt"]["id"], "text": "peek"}
        illegal = host.post("Act", table.tokens["p1"], **move)
        assert refusal_of(illegal) == (400, "invalid_argument", "ILLEGAL_MOVE")
        assert "must offer" in illegal.json()["message"]
        assert refusal_of(host.post("Act", **move)) == (401, "unauthenticated", "MISSING_TOKEN")
        assert refusal_of(host.post("GetTable", table_id="a" * 24)) == (404, "not_found", "UNKNOWN_TABLE")

        connection, frames = watch(host, table.id, "not-a-token")
        [(_, end)] = frames
        assert json.loads(end)["error"]["code"] == "unauthenticated"
        assert json.loads(end)["metadata"] == {"facedown-reason": ["WRONG_TOKEN"]}
        connection.close()

    await with_host(visit)


async def test_a_request_that_cannot_be_read_is_told_why(with_host):
    def visit(host):
        url = f"{host.url}{TABLES}/CreateTable"
        for body in (b"{", b"\xff", b"7", b'{"seats": "many"}', b'{"game": "\\ud800"}', b"[" * 100_000):
            assert refusal_of(fetch(url, body, JSON)) == (400, "invalid_argument", "BAD_REQUEST"), body[:20]
        assert refusal_of(fetch(url, b"\xff", {"content-type": "application/proto"}))[2] == "BAD_REQUEST"
        assert "turn_secs" in host.post("CreateTable", game="cosmic", seats=2, turn_secs=5).json()["message"]
        assert b"content-type: application/json" in fetch(url, b"{}").body
        assert b"port of its own" in fetch(url, b"", {"content-type": "application/grpc"}).body
        assert fetch(f"{host.url}{TABLES}/Cheat", b"{}", JSON).status == 404

        padded = b'{"game": "cosmic", "seats": 2}'.ljust(LARGEST_MESSAGE)
        assert fetch(url, padded, JSON).status == 200
        assert fetch(url, padded + b" ", JSON).json()["code"] == "resource_exhausted"

    await with_host(visit)


async def test_json_with_too_many_values_is_refused_unparsed(with_host, monkeypatch):
    def visit(host):
        bomb = gzip.compress(b'{"move":{"values":[' + b"{}," * 1_300_000 + b"{}]}}")
        answer = fetch(f"{host.url}{TABLES}/Act", bomb, JSON | {"content-encoding": "gzip"})
        assert refusal_of(answer) == (400, "invalid_argument", "BAD_REQUEST")

    monkeypatch.delattr(json_format, "Parse")
    await with_host(visit)


async def test_a_large_batch_of_json_is_read_item_by_item(with_host):
    def visit(host):
        moves = [{"subscription": number, "promptId": "none", "text": "fold"} for number in range(1000)]
        connection, frames = open_stream(host, "Play", CONNECT_STREAM, json.dumps({"moves": moves}).encode())
        results = [result for _, data in frames for result in json.loads(data).get("results", ())]
        connection.close()
        assert sorted(result.get("subscription", 0) for result in results) == list(range(1000))

    await with_host(visit)


async def test_grpc_web_carries_calls_streams_and_details(with_host):
    def visit(host):
        [data], trailers = grpc_web(
            host, "CreateTable", pb.CreateTableRequest(game="cockroach", seats=3, bots=3)
        )
        assert trailers["grpc-status"] == "0"
        table_id = pb.CreateTableResponse.FromString(data).table.id

        messages, trailers = grpc_web(host, "Watch", pb.WatchRequest(table_id=table_id, after_seq=0))
        responses = map(pb.WatchResponse.FromString, messages)
        updates = [response.update for response in responses if response.HasField("update")]
        assert [update.seq for update in updates] == list(range(1, len(updates) + 1))
        assert updates[-1].over and trailers["grpc-status"] == "0"

        batch = pb.PlayRequest(subscriptions=[pb.Subscription(id=7, table_id=table_id)])
        [data], _ = grpc_web(host, "Play", batch)
        assert pb.PlayResponse.FromString(data).updates[0].update.hash == updates[-1].hash

        _, trailers = grpc_web(host, "JoinTable", pb.JoinTableRequest(table_id=table_id))
        status = status_pb2.Status.FromString(base64.b64decode(trailers["grpc-status-details-bin"] + "=="))
        assert (trailers["grpc-status"], trailers["facedown-reason"]) == ("9", "TABLE_ENDED")
        assert error_details_pb2.ErrorInfo.FromString(status.details[0].value).reason == "TABLE_ENDED"
        assert status.message == unquote(trailers["grpc-message"])

    await with_host(visit)


async def test_a_client_that_goes_away_gives_its_stream_back(start_worker):
    api = await start_worker(http_port=0, streams_per_client=1)
    host, table = Host(api.worker.http_port), await api.table()

    def first_message():
        connection, frames = watch(host, table.id)
        return connection, json.loads(next(frames)[1])

    async def is_let_in():
        connection, message = await asyncio.to_thread(first_message)
        connection.close()
        return "update" in message

    held, _ = await asyncio.to_thread(first_message)
    assert not await is_let_in()
    held.close()
    assert await eventually(is_let_in)


@pytest.mark.parametrize(("proxies", "second"), [(0, 429), (1, 200)])
async def test_rates_believe_a_forwarded_address_only_behind_a_proxy(with_host, proxies, second):
    def visit(host):
        def create(client):
            headers = JSON | {"x-forwarded-for": client}
            return fetch(f"{host.url}{TABLES}/CreateTable", b'{"game": "cosmic", "seats": 2}', headers).status

        return [create("first"), create("second"), create("second")]

    assert await with_host(visit, creates_per_minute=1, proxies=proxies) == [200, second, 429]


async def test_every_answer_has_the_strict_headers(with_host):
    def visit(host):
        page, module, missing = (fetch(host.url + path) for path in ("", "main.js", "%2e%2e/site.py"))
        assert (page.status, module.status, missing.status) == (200, 200, 404)
        assert module.headers["content-type"].startswith("text/javascript")
        assert fetch(host.url + "main.js", headers={"if-none-match": module.headers["etag"]}).status == 304
        call = host.post("ListTables")
        assert call.headers["cache-control"] == "no-store"
        for reply in (page, module, missing, call):
            policy = dict(rule.split(" ", 1) for rule in reply.headers["content-security-policy"].split("; "))
            assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
            assert set(policy.values()) <= {"'none'", "'self'", "'script'"}
            assert reply.headers["x-content-type-options"] == "nosniff"
            assert reply.headers["referrer-policy"] == "no-referrer"

    await with_host(visit)


@pytest.mark.parametrize("allowed", ["", "https://other.test", "https://other.test, https://club.test/"])
async def test_another_origin_is_let_in_only_by_the_setting(with_host, allowed):
    def visit(host):
        url, origin = f"{host.url}{TABLES}/ListTables", {"origin": "https://club.test"}
        asking = {
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization, content-type, facedown-table, x-grpc-web",
        }
        # A form can be posted across origins with no preflight, so its types must not be taken.
        assert fetch(url, b"{}", origin | {"content-type": "text/plain"}).status == 415
        return fetch(url, None, origin | asking, "OPTIONS"), fetch(url, b"{}", origin | JSON)

    preflight, call = await with_host(visit, allowed_origins=allowed)
    is_allowed = "club" in allowed
    assert (preflight.status == 200) is is_allowed
    for reply in (preflight, call):
        assert reply.headers["access-control-allow-origin"] == ("https://club.test" if is_allowed else None)


async def test_a_qr_code_is_drawn_for_a_short_text_at_a_limited_rate(with_host):
    def visit(host):
        replies = [fetch(f"{host.url}qr-code", body) for body in (b"\xff" * 300, b"a" * 301, b"", None, b"a")]
        assert [reply.status for reply in replies] == [200, 400, 400, 400, 429]
        assert replies[0].json()["rows"][0].startswith("11111110")  # the edge of a finder pattern
        assert "up to 300 bytes" in replies[1].json()["message"]

    await with_host(visit, replays_per_minute=4)


async def test_tls_covers_the_page_and_the_api(with_host, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=club -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [require("openssl"), *making.split(), "-keyout", key, "-out", cert], check=True, capture_output=True
    )

    def visit(host):
        url, trust = host.url.replace("http", "https"), ssl.create_default_context(cafile=cert)
        assert b"Facedown" in fetch(url, tls=trust).body
        assert len(fetch(f"{url}{TABLES}/DescribeGames", b"{}", JSON, tls=trust).json()["games"]) == 2
        with pytest.raises(OSError):
            fetch(host.url)

    await with_host(visit, tls_cert=cert, tls_key=key)


async def test_a_port_in_use_is_named(start_worker):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CannotStart, match="--http-port"):
        await start_worker(http_port=taken.getsockname()[1])


async def test_signals_are_left_to_the_worker(with_host):
    before = signal.getsignal(signal.SIGTERM)
    await with_host(lambda host: host.call("ListTables"))
    assert signal.getsignal(signal.SIGTERM) is before
