"""OpenTelemetry traces from an RPC to its append to the jobs. Imported only when they are asked for.

A span gets only what is named here. An error's message could hold a card or a token, so it is left out.
"""

import hashlib
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping
from contextlib import AbstractContextManager, aclosing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from facedown.archive.files import Archive
from facedown.store.names import shard_of, stream_key
from facedown.store.queues import Job
from facedown.store.servers import Servers
from facedown.store.streams import Outcome
from facedown.table.events import Entry, decode, is_table_id
from facedown.table.refusals import Refusal
from facedown.table_store.log import TableLog
from facedown.worker.services import Handler, Service

PARENT_LASTS = 86400 + 3600  # seconds; until the drop, at the default retention
EXPORT_TIMEOUT = 3  # seconds, which a stop may wait for a collector that is away
TABLE_QUEUES = ("audits", "passed", "archived")

_W3C = TraceContextTextMapPropagator()


class OtlpTracing:
    def __init__(self, endpoint: str, process: str) -> None:
        self._provider = TracerProvider(resource=Resource.create({"service.name": f"facedown-{process}"}))
        exporter = OTLPSpanExporter(endpoint, timeout=EXPORT_TIMEOUT)
        self._provider.add_span_processor(BatchSpanProcessor(exporter))
        self._tracer = self._provider.get_tracer("facedown")

    def close(self) -> None:
        self._provider.shutdown()

    def log(self, servers: Servers, archive: Archive | None) -> TableLog:
        return _TracedLog(servers, archive, self._tracer)

    def service(self, service: Service) -> Service:
        return _TracedService(service.descriptor, service.parts, service.identify, tracer=self._tracer)

    def job(self, servers: Servers, job: Job) -> Job:
        async def do(item: str) -> None:
            parent, attributes = "", {}
            if job.queue in TABLE_QUEUES and is_table_id(item):
                [stored] = await servers.run(shard_of(item), ("GET", _parent_key(item)), confirm=False)
                parent, attributes = (stored or b"").decode(errors="replace"), _of_table(item)
            context = _W3C.extract({"traceparent": parent})
            span = self._tracer.start_span(f"job {job.queue}", context, SpanKind.CONSUMER, attributes)
            with _ending(span), _current(span):
                await job.do(item)

        return replace(job, do=do)


@dataclass(frozen=True, kw_only=True)
class _TracedService(Service):
    tracer: Tracer

    def handlers(self) -> Iterator[tuple[MethodDescriptor, Handler]]:
        return ((method, self._traced(method, handler)) for method, handler in super().handlers())

    def _traced(self, method: MethodDescriptor, handler: Handler) -> Handler:
        def start() -> Span:
            return self.tracer.start_span(
                f"{self.descriptor.full_name}/{method.name}", Context(), SpanKind.SERVER
            )

        async def unary(*arguments: object) -> Any:
            with _ending(start()) as span, _current(span):
                return await handler(*arguments)

        async def stream(*arguments: object) -> AsyncIterator[bytes]:
            with _ending(start()) as span, suppress(StopAsyncIteration):
                async with aclosing(handler(*arguments)) as responses:
                    while True:
                        with _current(span):  # never across a yield: another task may close the stream
                            response = await anext(responses)
                        yield response

        return stream if method.server_streaming else unary


class _TracedLog(TableLog):
    def __init__(self, servers: Servers, archive: Archive | None, tracer: Tracer) -> None:
        super().__init__(servers, archive)
        self._tracer = tracer

    def append(
        self,
        stream_id: str,
        entry: Entry,
        before: bytes,
        now: int,
        request_key: str,
        scores: Mapping[Any, int | None],
    ) -> Awaitable[int]:
        append = super().append

        async def traced() -> int:
            # A timer inherits the span of whichever call set it, which is not the cause of what it appends.
            parent = Context() if decode(entry).cause in ("clock", "bot") else None
            attributes: dict[str, str | int] = {**_of_table(stream_id), "facedown.seq": entry.seq}
            with _ending(self._tracer.start_span("append", parent, SpanKind.CLIENT, attributes)) as span:
                if scores.get("audits") is not None:  # first, since the append hands the table to the jobs
                    await self._note_parent(stream_id, span)
                outcome = await append(stream_id, entry, before, now, request_key, scores)
                span.set_attribute("facedown.outcome", Outcome(outcome).name)
                return outcome

        return traced()

    async def _note_parent(self, table_id: str, span: Span) -> None:
        carrier: dict[str, str] = {}
        _W3C.inject(carrier, trace.set_span_in_context(span))
        if parent := carrier.get("traceparent"):
            command = ("SET", _parent_key(table_id), parent, "EX", PARENT_LASTS)
            await self.servers.run(shard_of(table_id), command, confirm=False)


def _parent_key(table_id: str) -> str:
    return stream_key(table_id, "trace")


def _of_table(table_id: str) -> dict[str, str]:
    return {"facedown.table": hashlib.sha256(table_id.encode()).hexdigest()[:16]}


def _current(span: Span) -> AbstractContextManager[Span]:
    return trace.use_span(span, record_exception=False, set_status_on_exception=False)


@contextmanager
def _ending(span: Span) -> Iterator[Span]:
    try:
        yield span
    except Exception as error:
        span.set_attribute("error.type", error.reason if isinstance(error, Refusal) else type(error).__name__)
        span.set_status(StatusCode.ERROR)
        raise
    finally:
        span.end()
