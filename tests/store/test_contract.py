"""What holds on every kind of Redis."""

import asyncio

import pytest
from structlog.testing import capture_logs

from facedown.store.hints import hints
from facedown.store.names import SHARDS, key, shard_of
from facedown.store.servers import connect
from facedown.table.refusals import Refusal
from tests.store.steps import home, length, next_move, on, retried, unavailable, until, watching
from tests.support.api import kinds, new_id, next_update, refused
from tests.support.proxy import Proxy
from tests.support.redis_servers import Certificates, secure_url

SHORT = {"cosmic": {"cosmic": {"hands": 1}}, "cockroach": {"cockroach": {"losing_count": 2}}}


async def test_two_workers_play_both_games_with_each_table_split_between_them(deployment, start_worker):
    workers = [await start_worker(replicas=deployment.replicas) for _ in range(2)]

    async def play(game):
        table = await workers[0].table(game, 3, bots=1, options=SHORT[game])
        seats = zip(workers, table.tokens, strict=True)
        one, other = await asyncio.gather(*(api.play_out(table, seat) for api, seat in seats))
        assert "game-over" in kinds(one[-1:])
        assert [update.hash for update in one] == [update.hash for update in other]
        assert [update.seq for update in one] == list(range(1, length(deployment, table) + 1))

    await asyncio.gather(*map(play, [*SHORT, *SHORT]))


async def test_one_move_sent_to_two_workers_at_once_is_applied_once(deployment, start_worker):
    workers = [await start_worker(replicas=deployment.replicas) for _ in range(2)]
    table = await workers[0].table()
    before, move = length(deployment, table), await next_move(workers[0], table)

    results = await asyncio.gather(*map(move, workers * 2))

    assert {result.seq for result in results} == {before + 1} == {length(deployment, table)}


async def test_the_lobby_lists_the_tables_of_every_primary(deployment, api):
    tables = await asyncio.gather(*(api.table(joining=0, listed=True) for _ in range(45)))

    listed = await api.call("ListTables")

    assert {home(deployment, table) for table in tables} == set(deployment.primaries())
    assert {table.id for table in listed.tables} == {table.id for table in tables}


async def test_a_hint_arrives_from_every_primary_and_after_a_lost_subscription(deployment, api, servers):
    tables = await asyncio.gather(*(api.table(joining=0) for _ in range(45)))
    heard = set()

    async def listen():
        async for table_id in hints(servers, "fd:worker:test"):
            heard.add(table_id)

    listener = asyncio.create_task(listen())
    for table in tables:
        shard = shard_of(table.id)
        await servers.run(shard, ("SADD", key(shard, f"followers:{table.id}"), "fd:worker:test"))
    for _ in range(2):
        await until(lambda: any(each("PUBSUB", "CHANNELS", "fd:worker:test") for each in deployment.servers))
        await asyncio.gather(*map(api.join, tables))
        await until(lambda: heard == {table.id for table in tables})
        heard.clear()
        for primary in deployment.primaries():
            primary("CLIENT", "KILL", "TYPE", "pubsub")
    listener.cancel()


async def test_functions_are_loaded_again_wherever_they_are_missing(deployment, api):
    tables = await asyncio.gather(*(api.table(joining=0) for _ in range(20)))
    for primary in deployment.primaries():
        primary("FUNCTION", "FLUSH")

    await asyncio.gather(*map(api.join, tables))

    assert {length(deployment, table) for table in tables} == {2}


async def test_a_wrong_password_or_certificate_is_refused(deployment, tmp_path):
    stranger = Certificates(tmp_path)
    for change in (
        {"password": "not-the-password"},
        {"ssl_ca_certs": stranger.ca},
        {"ssl_certfile": stranger.cert, "ssl_keyfile": stranger.key},
        {"ssl_certfile": "", "ssl_keyfile": ""},
    ):
        with pytest.raises(Refusal) as caught:
            await connect(deployment.url(**change))
        assert caught.value.__cause__ and "not-the-password" not in f"{caught.value} {caught.value.__cause__}"


@pytest.mark.parametrize(
    ("deployment", "scheme", "path", "words"),
    [
        ("cluster", "rediss", "", r"starts with redis\+cluster://"),
        ("standalone", "rediss+cluster", "", "starts with redis://"),
        ("standalone", "rediss+sentinel", "/tables", "starts with redis://"),
    ],
    indirect=["deployment"],
)
async def test_a_url_of_the_wrong_kind_is_told_the_right_one(deployment, scheme, path, words):
    login = {"sentinel_password": "the-default-users-password"} if path else {}
    url = secure_url(scheme, [deployment.servers[0].port], deployment.certificates, path, **login)

    with pytest.raises(ValueError, match=words):
        await connect(url)


@on("sentinel")
async def test_an_unknown_primary_and_a_replica_are_refused(deployment):
    with pytest.raises(ValueError, match="no primary by the name"):
        await connect(deployment.url(service="other"))
    replica = deployment.replica_of(deployment.primaries()[0])
    with pytest.raises(Refusal) as caught:
        await connect(secure_url("rediss", [replica.port], deployment.certificates))
    assert "is a replica" in str(caught.value.__cause__)


@pytest.mark.parametrize(
    ("setting", "value", "warning"),
    [
        ("appendfsync", "everysec", "does not fsync"),
        ("maxmemory-policy", "allkeys-lru", "may evict"),
        ("aof-load-truncated", "yes", "in mid-write"),
    ],
)
async def test_a_worker_warns_of_a_redis_that_can_lose_games(
    deployment, start_worker, setting, value, warning
):
    with capture_logs() as safe:
        await start_worker()
    with deployment.configured(setting, value), capture_logs() as unsafe:
        await start_worker()

    assert not [line for line in safe if line["log_level"] == "warning"]
    [said] = {line["event"] for line in unsafe if line["log_level"] == "warning"}
    assert warning in said


async def test_a_full_redis_refuses_moves_until_it_has_room_and_can_still_be_read(deployment, api):
    table = await api.table()
    before, move = length(deployment, table), await next_move(api, table)

    with deployment.configured("maxmemory", 1):
        with unavailable("it is full"):
            await move()
        assert (await api.now(table)).seq == before == length(deployment, table)

    assert (await move()).seq == before + 1


async def test_calls_fail_while_redis_is_down_and_streams_go_on_when_it_is_back(deployment, start_worker):
    api, other = await start_worker(), await start_worker()
    table = await api.table()
    stream, move = await watching(other, table), await next_move(api, table)
    before = length(deployment, table)

    for server in deployment.primaries():
        server.kill()
    for call in (move, lambda: api.now(table), api.table, lambda: api.call("ListTables")):
        with unavailable():
            await call()
    await asyncio.to_thread(deployment.heal)

    assert (await retried(move)).seq == before + 1 == (await next_update(stream)).seq


async def test_an_emptied_redis_ends_old_tables_and_serves_new_ones(deployment, start_worker):
    api = await start_worker()
    table = await api.table()
    stream, move = await watching(api, table), await next_move(api, table)

    deployment.empty()

    with refused("NOT_FOUND", "UNKNOWN_TABLE"):
        await move()
    with refused("DATA_LOSS", "HISTORY_LOST"):
        await next_update(stream)
    request = {"game": "cockroach", "seats": 3, "request_id": new_id()}
    made = await api.call("CreateTable", **request)
    assert await (await start_worker()).call("CreateTable", **request) == made


@on("standalone")
async def test_a_command_whose_reply_is_lost_is_not_sent_again(deployment):
    [server], counter = deployment.servers, key(SHARDS[0], "counter")
    async with Proxy.to(server.port) as proxy:
        servers = await connect(secure_url("rediss", [proxy.port], deployment.certificates))
        proxy.drop_replies()
        sending = asyncio.create_task(servers.run(SHARDS[0], ("INCR", counter)))
        await until(lambda: server("GET", counter))
        proxy.cut()

        with pytest.raises(Refusal, match="cannot use its store"):
            await sending
        assert await servers.run(SHARDS[0], ("GET", counter)) == [b"1"]
        await servers.close()


@on("standalone")
async def test_a_command_that_the_user_may_not_run_halts_no_table(deployment, api):
    table = await api.table()
    before, move = length(deployment, table), await next_move(api, table)

    deployment.servers[0]("ACL", "SETUSER", "facedown", "-xadd")
    try:
        with unavailable():
            await move()
    finally:
        deployment.servers[0]("ACL", "SETUSER", "facedown", "+xadd")

    assert (await move()).seq == before + 1


@on("standalone", "sentinel")
async def test_an_outage_that_outlasts_a_turn_times_nobody_out(deployment, start_worker):
    api = await start_worker(replicas=deployment.replicas)
    table = await api.table(turn_seconds=4)
    [primary] = deployment.primaries()

    (deployment.replica_of(primary) if deployment.replicas else primary).kill()
    await asyncio.sleep(4.2)
    await asyncio.to_thread(deployment.heal)

    update = await retried(lambda: next_update(api.as_seat("Watch", table, None, after_seq=4)))
    assert kinds([update]) == ["extended"]
