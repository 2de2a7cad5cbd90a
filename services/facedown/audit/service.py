"""The AuditService, for a worker to bind."""

from facedown.audit.dispute_calls import DisputeCalls
from facedown.audit.record_calls import RecordCalls
from facedown.v1 import audit_service_pb2
from facedown.worker.host import Host
from facedown.worker.services import Service


def audit_service(host: Host) -> Service:
    descriptor = audit_service_pb2.DESCRIPTOR.services_by_name["AuditService"]
    return Service(descriptor, (RecordCalls(host), DisputeCalls(host)))
