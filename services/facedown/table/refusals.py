"""Why a call is refused: a stable reason, and a sentence for the player."""

from typing import Literal, TypeAlias

Reason: TypeAlias = Literal[
    "BAD_REQUEST",
    "BAD_OPTIONS",
    "MALFORMED_MOVE",
    "ILLEGAL_MOVE",
    "WRONG_ENTROPY",
    "WRONG_SIGNATURE",
    "UNKNOWN_TABLE",
    "UNKNOWN_PLAYER",
    "UNKNOWN_DISPUTE",
    "UNKNOWN_REPORT",
    "UNKNOWN_RECEIVER",
    "UNKNOWN_TOURNAMENT",
    "MISSING_TOKEN",
    "WRONG_TOKEN",
    "NOT_ALLOWED",
    "BANNED",
    "MUTED",
    "NOT_YOUR_PROMPT",
    "STALE_PROMPT",
    "WRONG_COMMITMENT",
    "WRONG_STATE",
    "TABLE_FULL",
    "TABLE_ENDED",
    "ALREADY_LINKED",
    "REQUEST_ID_REUSED",
    "LIMIT_REACHED",
    "RATE_LIMITED",
    "HISTORY_LOST",
    "TABLE_HALTED",
    "STORE_UNAVAILABLE",
    "PROVIDER_UNAVAILABLE",
    "NEWER_LOG",
    "GAME_NOT_INSTALLED",
    "DRAINING",
    "TOO_SLOW",
    "INTERNAL",
]


class Refusal(Exception):
    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason: Reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class BrokenLog(Exception):
    """An event that no honest host could have written at this point of the log."""

    def __init__(self, seq: int, why: str) -> None:
        super().__init__(seq, why)
        self.seq = seq
        self.why = why

    def __str__(self) -> str:
        return f"Event {self.seq}: {self.why}"
