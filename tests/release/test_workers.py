"""A released worker beside today's, as during an upgrade."""

import json
import re
from http.client import HTTPConnection
from itertools import count

import grpc
import pytest
from prometheus_client.parser import text_string_to_metric_families

from facedown.v1 import audit_service_pb2 as audit
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.audit_service_pb2_grpc import AuditServiceStub
from facedown.v1.table_service_pb2_grpc import TableServiceStub
from tests.release.installs import TODAY
from tests.release.steps import Player, check_both_audits_pass
from tests.support.api import bearer
from tests.support.processes import wait_until

# What the clock and the deal decide, in a stored event or dispute.
BY_CHANCE = re.compile(
    r"""(?<="at":)\d+
    | (?<="secret":")\w+
    | (?<="commitment":")\w+
    | (?<="move":"offer\ p2\ )[^"]+
    | (?<="prompt_id":")\w+
    """,
    re.VERBOSE,
)


HEARTBEAT = b"fd:{host}:readers"  # which both workers write in the background


@pytest.fixture
def workers(release, processes, redis_url):
    """The released worker and today's, on one Redis."""
    flags = ("--redis", redis_url, "--port", 0, "--http-port", 0, "--metrics-port", 0)
    started = [processes.start("worker", *flags, program=each.facedown) for each in (release, TODAY)]
    return [each.listening() for each in started]


@pytest.mark.parametrize("order", [1, -1], ids=["made by the release", "made today"])
def test_they_serve_one_table_in_turn(release, workers, processes, tmp_path, order):
    player = Player(release, tmp_path / "player")
    one, other = (each.address for each in workers[::order])
    table = player.sit_down(server=one, game="cosmic", seats=2, bots=0, options={"hands": 6})
    servers = [(one, one), (other, other), (one, other), (one, one), (other, other)]
    *stops, end = player.play(table=table, stints=list(zip(servers, [20, 40, 60, 80, None], strict=True)))
    assert stops == [20, 40, 60, 80] and end > 80
    assert all(moves_made(each) >= 20 for each in workers)
    check_both_audits_pass(processes, player, table)


def test_a_request_sent_again_to_the_other_gets_the_same_answer(workers, store):
    for one, other in (workers, workers[::-1]):
        assert list(plain_table(one, store, salt=one.address, again=other)) == ["open", "playing", "closed"]


def test_they_write_the_same_keys_and_bytes(workers, store):
    """The same requests, under the same host keys, make the same ids and tokens."""
    stages = []
    for each in workers:
        store.delete(*(key for key in store.keys("*") if key != b"fd:{host}:keys"), "none")
        stages.append({stage: contents(store) for stage in plain_table(each, store)})
    [added] = stages[1]["playing"].keys() - stages[0]["playing"].keys()
    assert added.endswith(":listed-playing")  # an index that the release does not read
    del stages[1]["playing"][added]
    assert stages[1] == stages[0]
    parts = {key.split(":")[2] for stage in stages[0].values() for key in stage}
    assert parts >= {"log", "requests", "deadlines", "lobby", "live", "audits", "refusals", "disputes"}


def test_they_have_the_same_routes_and_metrics(release, workers, store):
    protos = (file.read_text() for file in release.source.glob("proto/**/*_service.proto"))
    routes = [
        f"/facedown.v1.{re.search(r'(?m)^service (.+) ', text)[1]}/{rpc}"
        for text in protos
        for rpc in re.findall(r"(?m)^  rpc (\w+)", text)
    ]
    assert "/facedown.v1.AuditService/SignHead" in routes
    offers = []
    for each in workers:
        list(plain_table(each, store, salt=each.address))  # so that every metric has its labels
        offers.append({*route_facts(each, routes), *metric_facts(each)})
    assert {"GET / is 200 text/html", "the counter facedown_moves_total has ['cause', 'game']"} <= offers[0]
    broken = [f"no longer true: {fact}" for fact in sorted(offers[0] - offers[1])]
    assert not broken, "\n".join(broken)


def plain_table(worker, store, salt="", again=None):
    """Takes a table through its life, with no bot or clock, and yields the name of each stage.

    Each request is also sent to the worker `again`, which must give the same answer.
    """
    numbers = count()

    def write(rpc, token="", messages=pb, **fields):
        request = getattr(messages, f"{rpc}Request")(
            request_id=f"request-{next(numbers):016}{salt}", **fields
        )
        answer = call(worker, rpc, request, token)
        assert not again or as_released(call(again, rpc, request, token)) == as_released(answer)
        return answer

    def prompt_of(token):
        return call(worker, "GetTable", pb.GetTableRequest(**table), token).update.prompt

    write("CreateTable", game="cosmic", seats=3)  # for the bytes of its options
    made = write("CreateTable", game="cockroach", seats=3, listed=True)
    table = {"table_id": made.table.id}
    first, second = (write("JoinTable", name=name, **table).token for name in ("Ada", "Zoë"))
    yield "open"
    write("JoinTable", name="Magpie", **table)
    write("Chat", second, text='"Good luck" ♠', **table)
    prompt = prompt_of(first)
    with pytest.raises(grpc.RpcError, match="shuffle"):
        write("Act", first, prompt_id=prompt.id, text="shuffle", **table)
    wait_until(lambda: store.keys(f"fd:*:refusals:{made.table.id}:*"), "the refused move to be kept")
    _, _, card, *_ = prompt.default_move.split()
    write("Act", first, prompt_id=prompt.id, text=f"offer p2 {card} as {card}", **table)
    write("Act", second, prompt_id=prompt_of(second).id, text="reject", **table)
    write("FileDispute", first, audit, note="Was it true?", **table)
    yield "playing"
    write("CloseTable", made.owner_token, **table)
    yield "closed"


def as_released(answer):
    """Without the fields that a dispute has gained since, which only today's worker sends."""
    if isinstance(answer, audit.FileDisputeResponse):
        for added in ("state", "game", "game_title", "names"):
            answer.dispute.ClearField(added)
    return answer


def call(worker, rpc, request, token):
    with grpc.insecure_channel(worker.address) as channel:
        stubs = vars(TableServiceStub(channel)) | vars(AuditServiceStub(channel))
        return stubs[rpc](request, metadata=bearer(token), timeout=30)


def contents(store):
    """All that Redis holds, with a mark in place of what differs from one table to the next."""
    read = {
        b"stream": lambda key: [
            (id, list(map(stream_field, fields.items()))) for id, fields in store.xrange(key)
        ],
        b"hash": lambda key: {name: masked(value) for name, value in store.hgetall(key).items()},
        b"list": lambda key: list(map(masked, store.lrange(key, 0, -1))),
        b"zset": lambda key: [
            (id, len(str(score))) for id, score in store.zrange(key, 0, -1, withscores=True)
        ],
        b"set": store.scard,
        b"string": store.get,
    }
    return {key.decode(): read[store.type(key)](key) for key in store.keys("*") if key != HEARTBEAT}


def stream_field(field):
    name, value = field
    return name, masked(value) if name == b"event" else len(value)


def masked(value):
    text = BY_CHANCE.sub("_", value.decode())
    # The second half of a move's request is a digest that covers the prompt's id.
    return re.sub(r'("type":"moved".*"request":"\w+\.)\w+', r"\1_", text)


def fetch(worker, port, path, body=None):
    connection = HTTPConnection("127.0.0.1", int(worker.wait_for(rf'"{port}": (\d+)')[1]), timeout=30)
    try:
        connection.request("POST" if body else "GET", path, body, {"content-type": "application/json"})
        response = connection.getresponse()
        return response.status, response.headers.get_content_type(), response.read().decode()
    finally:
        connection.close()


def route_facts(worker, routes):
    for path in ("/", "/config.json"):
        status, kind, text = fetch(worker, "http_port", path)
        yield f"GET {path} is {status} {kind}"
    yield from (f"/config.json has {key} = {value}" for key, value in json.loads(text).items())
    for path in routes:
        status, kind, _ = fetch(worker, "http_port", path, "{}")
        yield f"POST {path} is {status} {kind}"


def metrics(worker):
    families = text_string_to_metric_families(fetch(worker, "metrics_port", "/metrics")[2])
    return [family for family in families if family.name.startswith("facedown_")]


def metric_facts(worker):
    for family in metrics(worker):
        yield from (f"the {family.type} {each.name} has {sorted(each.labels)}" for each in family.samples)


def moves_made(worker):
    samples = (sample for family in metrics(worker) for sample in family.samples)
    return sum(sample.value for sample in samples if sample.name == "facedown_moves_total")
