"""What a worker's ModerationService is made of."""

from facedown.moderation.ignore_calls import IgnoreCalls
from facedown.moderation.report_calls import ReportCalls
from facedown.moderation.sanction_calls import SanctionCalls
from facedown.players.directory import Directory
from facedown.players.upkeep import Upkeep
from facedown.v1.moderation_service_pb2 import DESCRIPTOR
from facedown.worker.context import WorkerContext
from facedown.worker.services import Service


def moderation_service(worker: WorkerContext, directory: Directory, upkeep: Upkeep) -> Service:
    parts = (
        IgnoreCalls(worker, directory),
        ReportCalls(worker, directory),
        SanctionCalls(worker, directory, upkeep),
    )
    return Service(DESCRIPTOR.services_by_name["ModerationService"], parts)
