"""Here `start_worker` and `api` use Redis with TLS and passwords: each kind, unless a test chooses."""

from contextlib import ExitStack
from functools import cache

import pytest

from facedown.store.servers import connect
from tests.support.deployments import KINDS


@pytest.fixture(scope="session")
def deployment_of(tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda kind: stack.enter_context(KINDS[kind].running(tmp_path_factory.mktemp(kind))))


@pytest.fixture(params=KINDS)
def deployment(request, deployment_of):
    deployment = deployment_of(request.param)
    deployment.heal()
    deployment.empty()
    return deployment


@pytest.fixture
def redis_url(deployment):
    return deployment.url()


@pytest.fixture
async def servers(deployment):
    servers = await connect(deployment.url(), deployment.replicas)
    yield servers
    await servers.close()
