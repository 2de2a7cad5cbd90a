"""The Python client. `Client` blocks and `AsyncClient` is awaited; otherwise they are the same."""

from facedown.client.async_client import AsyncClient
from facedown.client.blocking import Client, PlayStream, Seat, Watch
from facedown.client.connection import DEFAULT_SERVER, Timing
from facedown.client.errors import (
    BadMove,
    FacedownError,
    HistoryLost,
    Refused,
    TooLate,
    Unfair,
    Unreachable,
    status_error,
)
from facedown.client.names import with_names
from facedown.client.passing import Passing
from facedown.client.play_stream import AsyncPlayStream
from facedown.client.receipts import BadReceipt
from facedown.client.seat import AsyncSeat
from facedown.client.tickets import Ticket
from facedown.client.watch import AsyncWatch
from facedown.wire.games import read_view

__all__ = [
    "DEFAULT_SERVER",
    "AsyncClient",
    "AsyncPlayStream",
    "AsyncSeat",
    "AsyncWatch",
    "BadMove",
    "BadReceipt",
    "Client",
    "FacedownError",
    "HistoryLost",
    "Passing",
    "PlayStream",
    "Refused",
    "Seat",
    "Ticket",
    "Timing",
    "TooLate",
    "Unfair",
    "Unreachable",
    "Watch",
    "read_view",
    "status_error",
    "with_names",
]
