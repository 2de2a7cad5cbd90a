"""What a call can raise. Each error has a status code, a stable reason and a sentence for the player."""

from grpc import StatusCode

from facedown.v1 import table_service_pb2 as pb

_CODES = {code.value[0]: code for code in StatusCode}


class FacedownError(Exception):
    def __init__(self, code: StatusCode, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code = code
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refused(FacedownError):
    """The host said no, and nothing changed."""


class BadMove(Refused):
    """The move cannot be read, or breaks a rule. The prompt is still open."""


class TooLate(Refused):
    """The prompt is not open to this seat any more."""


class Unreachable(FacedownError):
    """No address served the call within `Timing.patience`. A write may or may not have happened."""


class HistoryLost(FacedownError):
    """The table's log no longer has something that this client was shown."""


class Unfair(FacedownError):
    """The host failed a check: of a signature, a key, its commitment, the deal or the record."""


_KINDS: dict[str, type[FacedownError]] = {
    "MALFORMED_MOVE": BadMove,
    "ILLEGAL_MOVE": BadMove,
    "STALE_PROMPT": TooLate,
    "NOT_YOUR_PROMPT": TooLate,
    "TABLE_ENDED": TooLate,
    "HISTORY_LOST": HistoryLost,
}


def error_of(code: StatusCode, reason: str, message: str) -> FacedownError:
    kind = Unreachable if code is StatusCode.UNAVAILABLE else _KINDS.get(reason, Refused)
    return kind(code, reason or code.name, message)


def status_error(status: pb.Refusal) -> FacedownError:
    """The error for a status inside a Play stream."""
    return error_of(_CODES.get(status.code, StatusCode.UNKNOWN), status.reason, status.message)


def history_lost(seq: int) -> HistoryLost:
    message = f"The table's log no longer has event {seq} as this client was shown it."
    return HistoryLost(StatusCode.DATA_LOSS, "HISTORY_LOST", message)


def malformed(message: str) -> BadMove:
    return BadMove(StatusCode.INVALID_ARGUMENT, "MALFORMED_MOVE", message)


def seat_given_up() -> Refused:
    return Refused(StatusCode.UNAUTHENTICATED, "WRONG_TOKEN", "The player does not have that seat.")


def unfair(reason: str, message: str) -> Unfair:
    return Unfair(StatusCode.DATA_LOSS, reason, message)
