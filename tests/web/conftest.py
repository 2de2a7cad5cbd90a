"""One host and one Chromium for each file of browser tests."""

import pytest
import redis
from playwright.sync_api import sync_playwright

from tests.support.processes import Processes, free_port
from tests.support.tools import require
from tests.web.hosts import Host
from tests.web.people import CHROMIUM_FLAGS, CHROMIUMS, Person


@pytest.fixture(scope="module")
def hosting(shared_redis, tmp_path_factory):
    with redis.Redis.from_url(shared_redis) as client:
        client.flushall()
    processes = Processes(tmp_path_factory.mktemp("host"))
    yield processes
    processes.end_all()


@pytest.fixture(scope="module")
def host(hosting, shared_redis):
    port = free_port()
    hosting.worker(shared_redis, http_port=port)
    return Host(port)


@pytest.fixture(scope="module")
def browser():
    """Not for longer than a module: its event loop would be in the way of async tests."""
    program = require(*CHROMIUMS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def visitor(browser, host):
    """Makes people. A test fails if any of their pages has thrown an error or broken its policy."""
    people = []

    def arrive(url=host.url, **how):
        people.append(Person(browser, url, **how))
        return people[-1]

    yield arrive
    for person in people:
        person.context.close()
    assert [fault for person in people for fault in person.faults] == []
