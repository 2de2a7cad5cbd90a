"""What a worker is made of: its store, its services, the ports that carry them, and its background tasks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial

import grpc
from grpc_health.v1.health import SERVICE_NAME as HEALTH_SERVICE
from grpc_reflection.v1alpha import reflection

from facedown.archive.files import open_archive
from facedown.club.ratings.monitoring import watch_rating_lag
from facedown.disputes.calls import DisputeCalls
from facedown.disputes.monitoring import watch_open_disputes
from facedown.disputes.reporter import Reporter
from facedown.host.club import club_parts
from facedown.host.grpc_health import GrpcHealth
from facedown.host.matches import match_parts
from facedown.host.moderation import moderation_service
from facedown.host.players import player_parts
from facedown.host.tracing import tracing
from facedown.moderation.monitoring import watch_open_reports
from facedown.players.directory import Directory
from facedown.players.provider import BadProvider, open_provider
from facedown.settings import Settings
from facedown.store.host_keys import HostKeys
from facedown.store.servers import connect
from facedown.table_store.archive_readers import Announcer
from facedown.v1 import (
    audit_service_pb2,
    club_service_pb2,
    player_service_pb2,
    table_service_pb2,
    webhook_service_pb2,
)
from facedown.web.server import serving_http
from facedown.webhooks.calls import WebhookCalls
from facedown.webhooks.monitoring import watch_webhooks
from facedown.worker import grpc_binding, limits
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Credentials
from facedown.worker.games import load_games
from facedown.worker.health import Health
from facedown.worker.join_calls import JoinCalls
from facedown.worker.limits import LARGEST_MESSAGE, Limits
from facedown.worker.lobby_calls import LobbyCalls
from facedown.worker.monitoring import serve_metrics, warn_of_unsafe_redis, watch_backlogs, watch_loop_lag
from facedown.worker.record_calls import RecordCalls
from facedown.worker.rematch_calls import RematchCalls
from facedown.worker.rooms import Rooms
from facedown.worker.services import Service
from facedown.worker.stream_calls import StreamCalls
from facedown.worker.table_calls import OwnerCalls, SeatCalls, ViewerCalls
from facedown.worker.table_lists import TableLists
from facedown.worker.tasks import Tasks

DRAIN_SECONDS = 5

GRPC_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second worker on the port would share it in silence
    ("grpc.max_receive_message_length", LARGEST_MESSAGE),
    ("grpc.http2.bdp_probe", 0),  # requests are small, and its pings cost a twentieth of a move
    ("grpc.enable_channelz", 0),
    # Calls that have arrived and wait for the event loop. gRPC cancels any beyond these, with no reason.
    ("grpc.server.max_pending_requests", 50_000),
    ("grpc.server.max_pending_requests_hard_limit", 60_000),
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
    ("grpc.keepalive_permit_without_calls", 1),
)


class CannotStart(Exception):
    """The worker cannot start. The message tells the operator why."""


@dataclass(frozen=True)
class Worker:
    host: WorkerContext
    port: int
    http_port: int | None
    metrics_port: int | None


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@asynccontextmanager
async def running_worker(settings: Settings) -> AsyncIterator[Worker]:
    """Serves inside the block, and drains at its end."""
    async with AsyncExitStack() as stack:
        try:
            provider = open_provider(settings)
        except BadProvider as fault:
            raise CannotStart(str(fault)) from None
        load_games()
        archive = open_archive(settings.archive)
        traced = stack.enter_context(tracing(settings, "worker"))
        servers = await connect(settings.redis, settings.replicas)
        stack.push_async_callback(servers.close)
        keys = await HostKeys.load(servers)
        await warn_of_unsafe_redis(servers)
        rooms = Rooms(traced.log(servers, archive), keys, settings)
        directory = Directory(rooms.log, keys.pepper, settings.tables_per_player)
        worker = WorkerContext(
            settings, rooms, Credentials(keys.pepper, settings), Limits(settings), directory
        )
        streams = StreamCalls(worker)
        lobby = (LobbyCalls(worker), TableLists(worker), JoinCalls(worker), RematchCalls(worker, streams))
        tables = (*lobby, ViewerCalls(worker), SeatCalls(worker), OwnerCalls(worker), streams)
        audits = (RecordCalls(worker), DisputeCalls(worker))
        matches = match_parts(worker, directory, streams)
        players, upkeep = player_parts(worker, directory, provider, matches.holders)
        club = (*club_parts(worker, directory, streams), *matches.calls)
        services = [
            Service(table_service_pb2.DESCRIPTOR.services_by_name["TableService"], tables, worker.identified),
            Service(audit_service_pb2.DESCRIPTOR.services_by_name["AuditService"], audits, worker.identified),
            Service(player_service_pb2.DESCRIPTOR.services_by_name["PlayerService"], players),
            Service(club_service_pb2.DESCRIPTOR.services_by_name["ClubService"], club, worker.identified),
            moderation_service(worker, directory, upkeep),
            Service(
                webhook_service_pb2.DESCRIPTOR.services_by_name["WebhookService"], (WebhookCalls(worker),)
            ),
        ]

        services = list(map(traced.service, services))
        announcer = Announcer(servers, archive)
        health = Health(rooms, announcer)
        server, grpc_health = _grpc_server(worker, services, health)
        await servers.probe()
        health.check()
        await grpc_health.report()
        port = _listen(server, settings)
        await server.start()
        stack.push_async_callback(rooms.tasks.finish, DRAIN_SECONDS)
        stack.push_async_callback(server.stop, DRAIN_SECONDS)
        http_port = metrics_port = None
        if settings.metrics_port is not None:
            with _listening(settings.metrics_port, "--metrics-port"):
                metrics_port = stack.enter_context(serve_metrics(settings.host, settings.metrics_port))
        if settings.http_port is not None:
            with _listening(settings.http_port, "--http-port"):
                http_port = await stack.enter_async_context(serving_http(worker, services, health))

        background = Tasks()
        background.spawn(rooms.run())
        background.spawn(Reporter(rooms.log).requeue_live())
        loops: dict[str, Callable[[], Awaitable[None]]] = {
            "players": upkeep.run,
            **matches.loops,
            "heartbeats": streams.send_heartbeats,
            "backlogs": partial(watch_backlogs, servers, archive is not None),
            "disputes": partial(watch_open_disputes, servers),
            "reports": partial(watch_open_reports, servers),
            "webhooks": partial(watch_webhooks, servers),
            "ratings": partial(watch_rating_lag, servers),
            "archive": announcer.run,
            "keys": keys.watch,
            "lag": watch_loop_lag,
            "health": partial(health.watch, grpc_health.report),
        }
        for name, loop in loops.items():
            background.spawn(rooms.tasks.keep_running(name, loop))
        try:
            yield Worker(worker, port, http_port, metrics_port)
        finally:
            health.drain()
            await grpc_health.report()
            background.cancel()
            await asyncio.gather(background.finish(DRAIN_SECONDS), streams.drain(DRAIN_SECONDS))


@contextmanager
def _listening(port: int, flag: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotStart(
            f"Cannot listen on port {port}: {error.strerror}. Choose one with {flag}."
        ) from None


def _grpc_server(
    worker: WorkerContext, services: list[Service], health: Health
) -> tuple[grpc.aio.Server, GrpcHealth]:
    server = grpc.aio.server(
        options=(*GRPC_OPTIONS, ("grpc.server_handshake_timeout_ms", limits.SILENT_SECONDS * 1000))
    )
    names = [service.descriptor.full_name for service in services]
    for service in services:
        grpc_binding.bind(server, worker, service)
    reflection.enable_server_reflection([*names, HEALTH_SERVICE, reflection.SERVICE_NAME], server)
    return server, GrpcHealth(server, health, names)


def _listen(server: grpc.aio.Server, settings: Settings) -> int:
    where = address(settings.host, settings.port)
    if bool(settings.tls_cert) != bool(settings.tls_key):
        raise CannotStart("TLS needs both --tls-cert and --tls-key.")
    try:
        if settings.tls_cert and settings.tls_key:
            pair = (settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())
            return server.add_secure_port(where, grpc.ssl_server_credentials([pair]))
        return server.add_insecure_port(where)
    except RuntimeError:
        also = ", or the TLS certificate and key are no pair" if settings.tls_cert else ""
        raise CannotStart(
            f"Cannot listen on {where}: the port is in use{also}. Choose one with --port."
        ) from None
