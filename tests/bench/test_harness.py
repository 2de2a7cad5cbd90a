"""The Go load client still speaks the API, in each of its modes."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("The harness pins processes to cores, which needs Linux.", allow_module_level=True)

from bench import sides
from bench.loads import Workload, running_load
from bench.processes import BenchFailed
from tests.support.processes import wait_until
from tests.support.tools import require

SHORT_GAMES = Workload(tables=2, losing_count=2)


@pytest.fixture(scope="module")
def deployment():
    require("go")
    with sides.facedown("streams", sides.Hosting(jobs=False)) as side:
        yield side


@pytest.mark.parametrize("mode", ["streams", "batched", "unary"])
def test_the_load_counts_no_action_that_the_worker_did_not_append(deployment, mode):
    before = deployment.metric("facedown_moves_total")
    with running_load(sides.go_client(mode, deployment.ports, SHORT_GAMES)) as load:
        wait_until(lambda: load.tally() and load.games > SHORT_GAMES.tables, "a second game at some table")
    assert 0 < load.actions <= deployment.metric("facedown_moves_total") - before
    assert deployment.audit_backlog() >= load.games


def test_a_refusal_fails_the_load(deployment):
    with (
        pytest.raises(BenchFailed, match="losing_count"),
        running_load(deployment.client(Workload(1, losing_count=9))),
    ):
        pass
