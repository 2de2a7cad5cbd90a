"""The id of an act or a report: that of the player it is about, a hyphen, and a digest of the request id."""

import secrets

from facedown.store.requests import Request
from facedown.worker.credentials import Credentials


def new_id(
    credentials: Credentials, player_id: str, scope: str, request_id: str, content: bytes
) -> tuple[str, Request]:
    """A retry gets the same one."""
    request = credentials.request(scope, request_id or secrets.token_hex(16), content)
    assert request is not None
    return f"{player_id}-{request.key[:12]}", request


def player_of(stream_id: str) -> str:
    return stream_id.partition("-")[0]
