import pytest

from facedown.jobs.work import Work
from facedown.log.archive import open_archive
from facedown.log.servers import connect
from facedown.log.tables import Log


@pytest.fixture
async def jobs(redis_url):
    """Does all that is due, as the jobs would with these settings, in this process."""
    servers = await connect(redis_url)

    async def run(archive="", retention_seconds=0):
        work = Work(Log(servers, open_archive(str(archive))), retention_seconds)
        for _ in ("audit", "drop"):
            for queue, items in (await work.due()).items():
                await work.do(queue, items)

    yield run
    await servers.close()
