"""The Go load client still speaks the API, in each of its modes."""

import sys
from dataclasses import replace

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
    with sides.facedown("websocket", sides.Hosting(jobs=False)) as side:
        yield side


@pytest.mark.parametrize(
    ("mode", "changes"),
    [
        ("streams", {}),
        ("batched", {}),
        ("unary", {}),
        ("websocket", {"signed": True, "spectators": 6}),
        ("websocket", {"game": "cosmic"}),
    ],
)
def test_a_load_at_rest_has_counted_the_very_moves_that_the_worker_appended(deployment, mode, changes):
    before, workload = deployment.metric("facedown_moves_total"), replace(SHORT_GAMES, **changes)
    with running_load(sides.go_client(mode, deployment.ports, workload, deployment.http_ports)) as load:
        wait_until(lambda: load.tally() and load.games > workload.tables, "a second game at some table")
        load.rest()
    assert 0 < load.actions == deployment.metric("facedown_moves_total") - before
    assert deployment.audit_backlog() >= load.games


def test_a_refusal_fails_the_load(deployment):
    with (
        pytest.raises(BenchFailed, match="losing_count"),
        running_load(deployment.client(Workload(1, losing_count=9))),
    ):
        pass
