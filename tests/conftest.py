"""A real Redis and real workers for every test that asks."""

import os
from contextlib import AsyncExitStack

import pytest
import redis

from facedown.settings import Settings
from facedown.worker.server import running_worker
from tests.support.api import ADMIN_TOKEN, Api
from tests.support.processes import Processes
from tests.support.stores import any_redis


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
def processes(tmp_path):
    """Starts `facedown` commands as processes, and ends those that are left."""
    started = Processes(tmp_path)
    yield started
    started.end_all()
