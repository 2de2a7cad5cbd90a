"""Traces, as a collector on loopback gets them from a worker and the jobs."""

import asyncio
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.api import outcome
from tests.support.processes import wait_until

ATTRIBUTES = {"facedown.table", "facedown.seq", "facedown.outcome", "error.type"}


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["content-length"])))
        self.send_response(200)
        self.end_headers()


@pytest.fixture
def collector(monkeypatch):
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "50")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        server.bodies, server.url = [], f"http://127.0.0.1:{server.server_port}/v1/traces"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def spans_of(collector):
    batches = [
        batch
        for body in collector.bodies
        for batch in ExportTraceServiceRequest.FromString(body).resource_spans
    ]
    return [span for batch in batches for scope in batch.scope_spans for span in scope.spans]


async def test_one_trace_leads_from_the_rpc_to_the_audit_and_holds_no_secret(
    collector, start_worker, processes, redis_url
):
    processes.start("jobs", redis=redis_url, traces=collector.url)
    api = await start_worker(traces=collector.url)
    table = await api.table()
    seat = (await api.now(table)).waiting[0].seat
    refusal = await outcome(api.act(table, seat, "a-secret-move"))
    await api.act(table, seat)
    await api.call("CloseTable", table.owner, table_id=table.id)
    assert [each async for each in api.as_seat("Watch", table, seat, after_seq=0)]

    wanted = {"job audits", "facedown.v1.TableService/Watch"}
    await asyncio.to_thread(wait_until, lambda: wanted <= {span.name for span in spans_of(collector)})

    spans = {span.span_id: span for span in spans_of(collector)}
    [audit] = [span for span in spans.values() if span.name == "job audits"]
    append = spans[audit.parent_span_id]
    call = spans[append.parent_span_id]
    assert (append.name, call.name) == ("append", "facedown.v1.TableService/CloseTable")
    assert audit.trace_id == call.trace_id
    attributes = {(each.key, each.value.string_value) for span in spans.values() for each in span.attributes}
    assert {key for key, _ in attributes} == ATTRIBUTES and ("error.type", refusal) in attributes
    assert not any(span.events or span.status.message for span in spans.values())
    for secret in (table.id, table.owner, *table.tokens.values(), "a-secret-move"):
        assert secret.encode() not in b"".join(collector.bodies)
