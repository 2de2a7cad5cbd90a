import pytest

from facedown.store.servers import connect
from facedown.table_store.log import TableLog


@pytest.fixture
async def log(redis_url):
    servers = await connect(redis_url)
    yield TableLog(servers)
    await servers.close()
