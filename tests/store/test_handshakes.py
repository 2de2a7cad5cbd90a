"""TLS handshakes with one server take turns, so that a burst of them cannot time each other out."""

import asyncio
from collections import Counter

import pytest
from redis.asyncio import SSLConnection
from redis.exceptions import AuthenticationError

from facedown.store import node
from facedown.store.urls import parse_url
from tests.store.steps import on, until

BURST, PATIENCE = 8, 60


@pytest.fixture
def handshakes(monkeypatch):
    """Counts those that redis-py makes: in "all", under way "now", and the "most" at once."""
    counts, connect = Counter(), SSLConnection.connect

    async def counted(connection):
        counts.update(("all", "now"))
        counts["most"] = max(counts["most"], counts["now"])
        try:
            await connect(connection)
        finally:
            counts["now"] -= 1

    monkeypatch.setattr(SSLConnection, "connect", counted)
    monkeypatch.setitem(node.CONNECTION, "socket_connect_timeout", PATIENCE)
    return counts


def burst(primary, *command):
    calls = (node.exchange(primary.pool, [command], PATIENCE) for _ in range(BURST))
    return asyncio.gather(*calls, return_exceptions=True)


def node_at(url):
    return node.Node(parsed := parse_url(url), parsed.seeds[0])


@on("standalone")
async def test_two_at_a_time_and_an_open_connection_holds_no_turn(deployment, handshakes):
    primary, [server] = node_at(deployment.url()), deployment.servers

    waiting = burst(primary, "BLPOP", "fd:list", 0)
    await until(lambda: server.info("INFO", "clients")["blocked_clients"] == str(BURST))
    server("RPUSH", "fd:list", *["item"] * BURST)

    assert await waiting == [[[b"fd:list", b"item"]]] * BURST
    assert await burst(primary, "PING") == [[b"PONG"]] * BURST
    assert handshakes == {"all": BURST, "most": 2, "now": 0}
    await primary.close()


@on("standalone")
async def test_one_that_fails_gives_up_its_turn(deployment, handshakes):
    primary = node_at(deployment.url(password="wrong"))

    assert {type(each) for each in await burst(primary, "PING")} == {AuthenticationError}
    assert handshakes == {"all": BURST, "most": 2, "now": 0}
    await primary.close()
