"""Refusals as gRPC statuses."""

from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from facedown.table.refusals import Reason, Refusal
from facedown.v1 import table_service_pb2 as pb

DOMAIN = "facedown"
REASON_KEY = "facedown-reason"

CODES: dict[Reason, StatusCode] = {
    "BAD_REQUEST": StatusCode.INVALID_ARGUMENT,
    "BAD_OPTIONS": StatusCode.INVALID_ARGUMENT,
    "MALFORMED_MOVE": StatusCode.INVALID_ARGUMENT,
    "ILLEGAL_MOVE": StatusCode.INVALID_ARGUMENT,
    "WRONG_ENTROPY": StatusCode.INVALID_ARGUMENT,
    "WRONG_SIGNATURE": StatusCode.INVALID_ARGUMENT,
    "UNKNOWN_TABLE": StatusCode.NOT_FOUND,
    "UNKNOWN_PLAYER": StatusCode.NOT_FOUND,
    "UNKNOWN_DISPUTE": StatusCode.NOT_FOUND,
    "UNKNOWN_REPORT": StatusCode.NOT_FOUND,
    "UNKNOWN_RECEIVER": StatusCode.NOT_FOUND,
    "UNKNOWN_TOURNAMENT": StatusCode.NOT_FOUND,
    "MISSING_TOKEN": StatusCode.UNAUTHENTICATED,
    "WRONG_TOKEN": StatusCode.UNAUTHENTICATED,
    "NOT_ALLOWED": StatusCode.PERMISSION_DENIED,
    "BANNED": StatusCode.PERMISSION_DENIED,
    "MUTED": StatusCode.PERMISSION_DENIED,
    "NOT_YOUR_PROMPT": StatusCode.PERMISSION_DENIED,
    "STALE_PROMPT": StatusCode.FAILED_PRECONDITION,
    "WRONG_COMMITMENT": StatusCode.FAILED_PRECONDITION,
    "WRONG_STATE": StatusCode.FAILED_PRECONDITION,
    "TABLE_FULL": StatusCode.FAILED_PRECONDITION,
    "TABLE_ENDED": StatusCode.FAILED_PRECONDITION,
    "ALREADY_LINKED": StatusCode.FAILED_PRECONDITION,
    "REQUEST_ID_REUSED": StatusCode.ALREADY_EXISTS,
    "LIMIT_REACHED": StatusCode.RESOURCE_EXHAUSTED,
    "RATE_LIMITED": StatusCode.RESOURCE_EXHAUSTED,
    "HISTORY_LOST": StatusCode.DATA_LOSS,
    "TABLE_HALTED": StatusCode.INTERNAL,
    "INTERNAL": StatusCode.INTERNAL,
    "STORE_UNAVAILABLE": StatusCode.UNAVAILABLE,
    "PROVIDER_UNAVAILABLE": StatusCode.UNAVAILABLE,
    "NEWER_LOG": StatusCode.UNAVAILABLE,
    "GAME_NOT_INSTALLED": StatusCode.UNAVAILABLE,
    "DRAINING": StatusCode.UNAVAILABLE,
    "TOO_SLOW": StatusCode.UNAVAILABLE,
}


def is_retryable(refusal: Refusal) -> bool:
    return CODES[refusal.reason] is StatusCode.UNAVAILABLE


def error_info(refusal: Refusal) -> error_details_pb2.ErrorInfo:
    return error_details_pb2.ErrorInfo(reason=refusal.reason, domain=DOMAIN)


def rpc_status(refusal: Refusal) -> status_pb2.Status:
    detail = Any()
    detail.Pack(error_info(refusal))
    return status_pb2.Status(code=CODES[refusal.reason].value[0], message=refusal.message, details=[detail])


def stream_status(refusal: Refusal) -> pb.Refusal:
    return pb.Refusal(code=CODES[refusal.reason].value[0], reason=refusal.reason, message=refusal.message)
