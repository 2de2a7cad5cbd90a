"""What is sent. A message holds ids and never a person's words, so erasure has nothing to do here."""

import base64
import hashlib
import json
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel

from facedown.wire.tables import timestamp

EventType: TypeAlias = Literal[
    "result.added", "result.voided", "result.restored", "audit.failed", "dispute.filed", "dispute.ruled"
]


class Message(BaseModel, frozen=True):
    id: str
    type: str
    at: int  # when the thing happened
    body: str
    attempts: int = 0
    tried_at: int = 0
    error: str = ""
    is_given_up: bool = False


def new_message(
    kind: EventType | Literal["webhook.test"], key: str, at: int, data: dict[str, Any]
) -> Message:
    """Its id follows from its type and `key`, so every process gives one thing the same id."""
    body = {"type": kind, "timestamp": timestamp(at).ToJsonString(), "data": data}
    return Message(id=id_for(f"{kind} {key}"), type=kind, at=at, body=json.dumps(body, separators=(",", ":")))


def id_for(name: str) -> str:
    return base64.b32encode(hashlib.sha256(name.encode()).digest()[:15]).decode().lower()
