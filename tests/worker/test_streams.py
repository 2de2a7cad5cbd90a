"""Watch and Play."""

import grpc
import pytest

from facedown.v1 import table_service_pb2 as pb
from facedown.wire.encoding import field_header, varint
from tests.support.api import kinds, next_update, refused


async def gather(stream, updates=0, results=0, errors=0):
    """Reads until that many have come, and gives them as one batch."""
    got = pb.PlayResponse()
    while len(got.updates) < updates or len(got.results) < results or len(got.errors) < errors:
        got.MergeFrom(await stream.read())
    return got


async def test_a_stream_starts_at_the_present_even_on_a_worker_whose_cache_is_behind(start_worker):
    first, second = await start_worker(), await start_worker()
    table = await first.table()
    await second.now(table)
    moved = await first.act(table, "p1")

    start = await next_update(second.as_seat("Watch", table, "p1"))

    assert (start.seq, start.hash) == (moved.seq, moved.hash)
    assert not start.happenings and start.table.id == table.id and start.view.cockroach.card


async def test_updates_from_the_past_are_marked_as_behind(api):
    table = await api.table()
    stream = api.as_seat("Watch", table, "p1", after_seq=1)
    assert [(await stream.read()).behind for _ in range(3)] == [True, True, False]


async def test_a_point_that_is_not_in_the_log_is_an_error_of_its_own(api):
    table = await api.table()
    head = await api.now(table)
    for seq, wrong in ((head.seq, bytes(32)), (2, head.hash), (head.seq + 1, head.hash), (head.seq + 1, b"")):
        with refused("DATA_LOSS", "HISTORY_LOST"):
            await api.call("Watch", table_id=table.id, after_seq=seq, after_hash=wrong).read()
    with refused("INVALID_ARGUMENT", "BAD_REQUEST", "after_seq"):
        await api.call("Watch", table_id=table.id, after_hash=head.hash).read()


async def test_watching_an_ended_table_gives_its_last_update_and_ends(api):
    table = await api.table()
    closed = await api.call("CloseTable", table.owner, table_id=table.id)
    [only] = [response.update async for response in api.call("Watch", table_id=table.id)]
    assert only.over and only.hash == closed.hash
    assert [each async for each in api.call("Watch", table_id=table.id, after_seq=closed.seq)] == []


async def test_quiet_streams_get_heartbeats(start_worker):
    api = await start_worker(heartbeat_seconds=0.05)
    table = await api.table()
    watch = api.call("Watch", table_id=table.id)
    start = await next_update(watch)
    assert (await watch.read()).heartbeat.time.ToMilliseconds() >= start.time.ToMilliseconds()
    assert (await api.stub.Play().read()).HasField("heartbeat")


async def test_one_play_stream_carries_whole_games_at_many_tables(api):
    tables = [await api.table(options={"cockroach": {"losing_count": 2}}) for _ in range(20)]
    seats = [(table, seat) for table in tables for seat in table.tokens]
    stream = api.stub.Play()
    subscriptions = [
        pb.Subscription(id=1000 * number, table_id=table.id, token=table.tokens[seat])
        for number, (table, seat) in enumerate(seats)
    ]
    await stream.write(pb.PlayRequest(subscriptions=subscriptions))
    updates, results, sent = {each.id: [] for each in subscriptions}, [], 0

    while not all(each and each[-1].over for each in updates.values()) or len(results) < sent:
        batch, moves = await stream.read(), []
        results += batch.results
        for each in batch.updates:
            updates[each.subscription].append(each.update)
            if prompt := each.update.prompt.id:
                default = each.update.prompt.structured_default
                moves.append(
                    pb.PlayMove(
                        subscription=each.subscription, request_id=prompt, prompt_id=prompt, move=default
                    )
                )
        sent += len(moves)
        await stream.write(pb.PlayRequest(moves=moves))
    await stream.done_writing()

    assert await stream.read() is grpc.aio.EOF
    assert not any(result.HasField("status") for result in results)
    for subscription, (table, seat) in zip(subscriptions, seats, strict=True):
        assert updates[subscription.id][1:] == (await api.history(table, seat))[4:]


async def test_each_item_of_a_batch_has_its_own_status(api):
    table = await api.table()
    prompt = (await api.now(table, "p1")).prompt
    stream = api.stub.Play()
    subscriptions = [
        {"id": 1, "table_id": table.id, "token": table.tokens["p1"]},
        {"id": 2, "table_id": table.id, "token": table.tokens["p2"]},
        {"id": 3, "table_id": table.id},
        {"id": 4, "table_id": table.id, "token": "guess"},
        {"id": 5, "table_id": "nope"},
    ]
    moves = [
        {"subscription": number, "request_id": name, "prompt_id": prompt.id, "text": text}
        for number, name, text in (
            (2, "theirs", "accept"),
            (3, "spectator", "accept"),
            (9, "nobody", "accept"),
            (1, "garbled", "ofer"),
            (1, "good", prompt.default_move),
        )
    ]

    await stream.write(pb.PlayRequest(subscriptions=subscriptions, moves=moves))
    got = await gather(stream, results=5, errors=2)

    assert {result.request_id: (result.status.code, result.status.reason) for result in got.results} == {
        "theirs": (7, "NOT_YOUR_PROMPT"),
        "spectator": (16, "MISSING_TOKEN"),
        "nobody": (3, "BAD_REQUEST"),
        "garbled": (3, "MALFORMED_MOVE"),
        "good": (0, ""),
    }
    assert {error.subscription: error.status.reason for error in got.errors} == {
        4: "WRONG_TOKEN",
        5: "UNKNOWN_TABLE",
    }
    [good] = [result for result in got.results if result.seq]
    again = await api.as_seat(
        "Act", table, "p1", request_id="good", prompt_id=prompt.id, text=prompt.default_move
    )
    assert again.hash == good.hash


async def test_a_subscription_can_be_ended_or_replaced(api):
    first, second = await api.table(), await api.table()
    stream = api.stub.Play()
    await stream.write(
        pb.PlayRequest(subscriptions=[{"id": 1, "table_id": first.id}, {"id": 2, "table_id": first.id}])
    )
    await gather(stream, updates=2)

    await stream.write(
        pb.PlayRequest(unsubscribe=[1], subscriptions=[{"id": 2, "table_id": second.id, "after_seq": 3}])
    )
    await gather(stream, updates=1)
    await api.as_seat("Chat", first, "p1", text="unheard")
    await api.as_seat("Chat", second, "p1", text="heard")

    [heard] = (await gather(stream, updates=1)).updates
    assert (heard.subscription, kinds([heard.update]), heard.update.happenings[0].word) == (
        2,
        ["chat"],
        "heard",
    )


@pytest.mark.parametrize("size", [1, 127, 128, 300, 16_383, 16_384, 3_000_000])
def test_hand_made_fields_are_the_bytes_that_protobuf_makes(size):
    update = pb.PlayUpdate(update={"hash": bytes(size)}, subscription=size)
    message = update.update.SerializeToString()
    assert field_header(1)(len(message)) + message + b"\x10" + varint(size) == update.SerializeToString()
