"""Exits with 0 if the worker of this container is ready. Docker has no gRPC probe of its own."""

import os
import sys

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

host = os.environ.get("FACEDOWN_HOST", "0.0.0.0").replace("0.0.0.0", "127.0.0.1")
address = f"{host}:{os.environ.get('FACEDOWN_PORT', '50051')}"
with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
    try:
        check = HealthStub(channel).Check  # type: ignore[attr-defined]  # its type stubs have no methods
        status = check(HealthCheckRequest(), timeout=10).status
    except grpc.RpcError as error:
        sys.exit(error.details())
sys.exit(0 if status == HealthCheckResponse.SERVING else "The worker is not ready. Its log says why.")
