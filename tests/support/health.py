"""What a probe and Prometheus see of a worker."""

import asyncio
import json
import urllib.error
import urllib.request

from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from prometheus_client import REGISTRY

from tests.support.api import eventually


def get(port, path):
    """The status and the body."""
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def metric(name, **labels):
    """Of the workers in this process."""
    return REGISTRY.get_sample_value(name, labels) or 0


async def reaches(api, *faults, ready=True, live=True):
    """Waits until HTTP, gRPC and the metrics all say so."""

    async def agree():
        for path, service, is_well in (("/readyz", "", ready), ("/livez", "liveness", live)):
            status, body = await asyncio.to_thread(get, api.worker.http_port, path)
            reply = await HealthStub(api.channel).Check(HealthCheckRequest(service=service))
            found = status, json.loads(body), reply.status == HealthCheckResponse.SERVING
            if found != (200 if is_well else 503, {"ok": is_well, "faults": list(faults)}, is_well):
                return False
        return metric("facedown_ready") == ready and all(metric("facedown_fault", fault=f) for f in faults)

    await eventually(agree)
