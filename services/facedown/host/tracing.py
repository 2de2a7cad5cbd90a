"""Whether a process is traced. When it is not, nothing is added to a move's path."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from facedown.archive.files import Archive
from facedown.settings import Settings
from facedown.store.queues import Job
from facedown.store.servers import Servers
from facedown.table_store.log import TableLog
from facedown.worker.services import Service

if TYPE_CHECKING:
    from facedown.host.otlp import OtlpTracing


class NoTracing:
    def log(self, servers: Servers, archive: Archive | None) -> TableLog:
        return TableLog(servers, archive)

    def service(self, service: Service) -> Service:
        return service

    def job(self, servers: Servers, job: Job) -> Job:
        return job


@contextmanager
def tracing(settings: Settings, process: str) -> Iterator["NoTracing | OtlpTracing"]:
    if not settings.traces:
        yield NoTracing()
        return
    from facedown.host.otlp import OtlpTracing  # needs the extra, as the settings have checked

    with closing(OtlpTracing(settings.traces, process)) as traced:
        yield traced
