"""A real Redis and real workers for every test that asks."""

import gc
import os
from contextlib import AsyncExitStack

import pytest
import redis

from facedown.archive.files import open_archive
from facedown.client import AsyncClient
from facedown.club.matchmaking import matchmaker
from facedown.club.tournaments import director, feeds
from facedown.host.jobs import all_work, long_work
from facedown.host.worker import running_worker
from facedown.jobs.chores import do_due
from facedown.settings import Settings
from facedown.store.servers import connect
from facedown.table_store.log import TableLog
from tests.support.api import ADMIN_TOKEN, Api
from tests.support.plugins import LIARS_DICE, Site
from tests.support.processes import Processes
from tests.support.provider import Provider
from tests.support.receivers import listen, send_to  # noqa: F401
from tests.support.relay import Relay
from tests.support.stores import any_redis

SLOW = ("tests/deploy/", "tests/examples/test_players.py", "tests/faults/", "tests/release/")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests spend much of their time waiting."""
    return os.cpu_count() + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW) or "browser" in item.fixturenames:
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all the modules that the tests import


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("FACEDOWN_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with any_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture
def redis_url(shared_redis):
    """The URL of an empty Redis."""
    with redis.Redis.from_url(shared_redis) as client:
        client.flushall()
    return shared_redis


@pytest.fixture
def store(redis_url):
    with redis.Redis.from_url(redis_url, protocol=2) as client:
        yield client


@pytest.fixture
async def start_worker(redis_url):
    """Starts a worker in this process, with any settings, and gives an Api that calls it over gRPC."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            defaults = {"redis": redis_url, "port": 0, "bot_millis": 0, "admin_token": ADMIN_TOKEN}
            worker = await stack.enter_async_context(running_worker(Settings(**defaults | settings)))
            return await stack.enter_async_context(Api(f"127.0.0.1:{worker.port}", worker))

        yield start


@pytest.fixture
async def api(start_worker):
    return await start_worker()


@pytest.fixture
def quick_looks(monkeypatch):
    """Workers in this process look at queues and tournaments more often."""
    monkeypatch.setattr(matchmaker, "LOOK", 0.02)
    monkeypatch.setattr(director, "POLL", 0.03)
    monkeypatch.setattr(feeds, "POLL", 0.02)


@pytest.fixture
def provider():
    with Provider() as started:
        yield started


@pytest.fixture
def processes(tmp_path):
    """Starts `facedown` commands as processes, and ends those that are left."""
    started = Processes(tmp_path)
    yield started
    started.end_all()


@pytest.fixture
async def jobs(redis_url):
    """Does all that is due, as the jobs would with these settings, in this process."""
    servers = await connect(redis_url)

    async def run(archive="", retention_seconds=0, archive_days=0):
        work = all_work(
            TableLog(servers, open_archive(str(archive))), retention_seconds, archive_days=archive_days
        )
        for _ in ("audit", "drop"):
            await do_due(work)
        await do_due(long_work(servers))

    yield run
    await servers.close()


@pytest.fixture
async def client(api):
    async with AsyncClient(api.address) as connected:
        yield connected


@pytest.fixture
async def relay(api):
    async with Relay(api) as started:
        yield started


@pytest.fixture
async def relayed(relay):
    async with AsyncClient(relay.address) as connected:
        yield connected


@pytest.fixture
def site(tmp_path, monkeypatch):
    return Site(tmp_path / "site", monkeypatch)


@pytest.fixture
def liars_dice(site):
    site.install("facedown-liars-dice", LIARS_DICE)
