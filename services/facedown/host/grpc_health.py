"""A worker's health as the standard gRPC health service."""

from collections.abc import Iterable

import grpc
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health import aio
from grpc_health.v1.health_pb2 import HealthCheckResponse

from facedown.worker.health import Health

LIVENESS = "liveness"  # the name to ask for; the empty name and those of the services give readiness


class GrpcHealth:
    def __init__(self, server: grpc.aio.Server, health: Health, services: Iterable[str]) -> None:
        self._health, self._names = health, ["", *services]
        self._servicer = aio.HealthServicer()
        self._reported: dict[str, bool] = {}
        health_pb2_grpc.add_HealthServicer_to_server(self._servicer, server)

    async def report(self) -> None:
        """Only changes are passed on, since each is sent to every watcher."""
        states = dict.fromkeys(self._names, self._health.is_ready) | {LIVENESS: self._health.is_live}
        for name, is_well in states.items() - self._reported.items():
            status = HealthCheckResponse.SERVING if is_well else HealthCheckResponse.NOT_SERVING
            await self._servicer.set(name, status)
        self._reported = states
