"""A service, whatever carries it: gRPC and Connect both bind these handlers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import structlog
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from facedown.table.refusals import Refusal

logger = structlog.get_logger()

# Takes the request (for a two-way stream, an async iterator of them) and the Caller. A unary handler is a
# coroutine that returns the response; a streaming one is an async generator of serialized responses.
Handler = Callable[..., Any]


@dataclass(frozen=True)
class Service:
    """The handler of the RPC `CreateTable` is the method `create_table` of one of the `parts`."""

    descriptor: ServiceDescriptor
    parts: tuple[object, ...]

    def handlers(self) -> Iterator[tuple[MethodDescriptor, Handler]]:
        for method in self.descriptor.methods:
            name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
            [handler] = [getattr(part, name) for part in self.parts if hasattr(part, name)]
            yield method, handler


def as_refusal(error: Exception) -> Refusal:
    """What a caller may be told of an error. An unforeseen one could name a card, so it is only logged."""
    if isinstance(error, Refusal):
        return error
    logger.error("a call failed", exc_info=error)
    return Refusal("INTERNAL", "Something went wrong in the host. Its log has the details.")


def draining() -> Refusal:
    return Refusal("DRAINING", "This worker is shutting down. Try again: another will answer.")
