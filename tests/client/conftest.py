import pytest

from facedown.client import AsyncClient
from tests.client.relay import Relay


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
