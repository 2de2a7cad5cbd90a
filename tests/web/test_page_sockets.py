"""The page on its WebSocket: its protobuf, many tabs, and the ways back to Connect."""

import json
from random import Random

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from facedown.v1 import table_service_pb2 as pb
from tests.web import message_tables

NAMES = ["Ann", "Bob", "Cy"]
SAMPLES = {
    Field.TYPE_BOOL: [False, True],
    Field.TYPE_UINT32: [0, 1, 128, 2**32 - 1],
    Field.TYPE_INT32: [0, 14, -1, -(2**31)],
    Field.TYPE_SINT32: [0, 1, -1, 2**31 - 1, -(2**31)],
    Field.TYPE_UINT64: [0, 2**64 - 1],
    Field.TYPE_INT64: [0, -1, 2**63 - 1],
    Field.TYPE_DOUBLE: [0.0, -2.5, 1e100],
    Field.TYPE_STRING: ["", "0", "p1", "\ufeffZoë 🂡", "x" * 300],
    Field.TYPE_BYTES: [b"", bytes(range(256))],
}
STRUCT = {"none": None, "": [0, "", False, {}, [], [None]], "deep": {"half": 0.5}}


def filled(message, random):
    """Any of its fields, at any depth, with values from the edges of their types."""

    def sample(field):
        return random.choice(
            list(field.enum_type.values_by_number) if field.enum_type else SAMPLES[field.type]
        )

    message.SetInParent()
    if message.DESCRIPTOR.name == "Timestamp":
        return message.FromNanoseconds(
            random.choice([0, 1_800_000_000 * 10**9]) + random.choice([0, 1, 5000, 10**7])
        )
    if message.DESCRIPTOR.name == "Struct":
        return message.update(random.choice([{}, STRUCT]))
    for field in (field for field in message.DESCRIPTOR.fields if random.random() < 0.7):
        held, count = getattr(message, field.name), range(random.randrange(3))
        if field.message_type and field.message_type.GetOptions().map_entry:
            held.update(
                {sample(key): sample(value) for key, value in [field.message_type.fields] * len(count)}
            )
        elif field.message_type:
            for inner in [held.add() for _ in count] if field.is_repeated else [held]:
                filled(inner, random)
        elif field.is_repeated:
            held.extend(sample(field) for _ in count)
        else:
            setattr(message, field.name, sample(field))
    return message


def test_the_pages_tables_are_current():
    assert message_tables.MODULE.read_text() == message_tables.tables(), "Run `make proto`."


def test_the_page_reads_and_writes_protobuf_as_the_library_does(visitor):
    page, random = visitor().open().page, Random(1)
    responses = [filled(pb.PlayResponse(), random) for _ in range(150)]
    read = """async (all) => {
        const { decode } = await import("./client/protobuf.js");
        const { fromHex } = await import("./client/bytes.js");
        return JSON.stringify(all.split(",").map((hex) => decode("PlayResponse", fromHex(hex))));
    }"""
    decoded = page.evaluate(read, ",".join(each.SerializeToString().hex() for each in responses))
    assert json.loads(decoded) == [MessageToDict(each) for each in responses]

    request = pb.PlayRequest(
        subscriptions=[{"id": 2**32 - 1, "token": "Zoë", "after_seq": 0, "after_hash": bytes(range(32))}],
        moves=[{"text": "x" * 300, "signature": bytes(64)}, {"request_id": "b"}],
    )
    write = (
        """async (request) => [...(await import("./client/protobuf.js")).encode("PlayRequest", request)]"""
    )
    assert pb.PlayRequest.FromString(bytes(page.evaluate(write, MessageToDict(request)))) == request


def test_seven_tabs_of_one_browser_all_play(visitor, host):
    """Over HTTP/1.1 streams the seventh would wait for ever, and so would every call of the others."""
    ann = visitor().stop_the_clock().open()  # or a socket that is slow to open is given up
    tables = [host.table("cockroach", 3, NAMES) for _ in range(7)]
    tabs = [ann.another_tab().resume(table, "p1") for table in tables]
    for table in tables:
        table.call("Chat", "p2", text=f"at {table.id}")
    for tab, table in zip(tabs, tables, strict=True):
        expect(tab.story).to_contain_text(f"Bob: at {table.id}")
    for tab, table in ((tabs[0], tables[0]), (tabs[-1], tables[-1])):
        tab.offer("p2")
        assert table.waiting() == ["p2"]
    assert [
        request.url for tab in tabs for request in tab.requests if request.url.endswith(("/Act", "/Watch"))
    ] == []
    assert {socket.url for tab in tabs for socket in tab.sockets} == {
        f"ws://127.0.0.1:{host.port}/facedown.v1.TableService/Play"
    }


def meddle(person, with_request=None, with_response=None):
    """Each function is given a message and the page's socket, and gives what to pass on, if anything."""

    def relay(socket):
        server = socket.connect_to_server()
        for source, sink, change in ((socket, server, with_request), (server, socket, with_response)):
            if change:
                source.on_message(
                    lambda data, sink=sink, change=change: (sent := change(data, socket)) and sink.send(sent)
                )

    person.context.route_web_socket("**/Play", relay)
    return person


def test_a_move_whose_result_is_lost_with_the_socket_is_played_once(visitor, host):
    def hang_up_on_a_result(data, socket):
        return socket.close() if pb.PlayResponse.FromString(data).results else data

    table = host.table("cockroach", 3, NAMES)
    ann = meddle(visitor(), with_response=hang_up_on_a_result).resume(table, "p1")
    with ann.page.expect_response("**/Act") as retrying:
        ann.offer("p2")
    assert retrying.value.json()["seq"] == table.now()["seq"]
    ann.catch_up(table)
    expect(ann.page.get_by_role("alert")).to_have_count(0)


def test_a_move_refused_on_the_socket_says_why(visitor, host):
    def overtake(data, _):
        if pb.PlayRequest.FromString(data).moves:
            table.act("p2", "peek")
        return data

    table = host.table("cockroach", 3, NAMES)
    table.act("p1", f"offer p2 {table.view('p1')['hand'][0].removeprefix('RANK_')} as K")
    bob = visitor().stop_the_clock()  # or a socket that is slow to open is given up
    meddle(bob, with_request=overtake).resume(table, "p2")
    assert bob.outcome_of(lambda: bob.click("It is not")) == "STALE_PROMPT"
    expect(bob.dock.get_by_role("alert")).to_contain_text("Refused: ")


def test_a_page_older_than_its_host_goes_back_to_json_rather_than_drop_a_field(visitor, host):
    table, field_99 = host.table("cockroach", 3, NAMES), b"\x98\x06\x01"
    ann = meddle(visitor(), with_response=lambda data, _: data + field_99).resume(table, "p1")
    ann.offer("p2")
    assert {"Act", "Watch"} <= {request.url.rpartition("/")[2] for request in ann.requests}


def test_a_socket_that_opens_and_carries_nothing_is_given_up_for_connect(visitor, host):
    table = host.table("cockroach", 3, NAMES)
    ann = meddle(visitor(), with_response=lambda *_: None).resume(table, "p1")
    ann.offer("p2")
    assert {"Act", "Watch"} <= {request.url.rpartition("/")[2] for request in ann.requests}
