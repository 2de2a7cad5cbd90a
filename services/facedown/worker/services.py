"""A service, whatever carries it: gRPC and Connect both bind these handlers."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

import structlog
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from facedown.table.refusals import Refusal
from facedown.worker.credentials import Caller

logger = structlog.get_logger()

# Takes the request (for a two-way stream, an async iterator of them) and the Caller. A unary handler is a
# coroutine that returns the response; a streaming one is an async generator of serialized responses.
Handler = Callable[..., Any]
Identify = Callable[[Caller], Awaitable[Caller]]

# A move must not wait for a look-up, and the lobby is the same for everybody.
NEVER_IDENTIFIED = ("Act", "Play", "DescribeGames", "ListTables")


@dataclass(frozen=True)
class Service:
    """The handler of the RPC `CreateTable` is the method `create_table` of one of the `parts`."""

    descriptor: ServiceDescriptor
    parts: tuple[object, ...]
    identify: Identify | None = None  # looks up the caller's player before each handler

    def handlers(self) -> Iterator[tuple[MethodDescriptor, Handler]]:
        for method in self.descriptor.methods:
            name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
            [handler] = [getattr(part, name) for part in self.parts if hasattr(part, name)]
            if self.identify and method.name not in NEVER_IDENTIFIED:
                handler = _identifying(self.identify, handler, method.server_streaming)
            yield method, handler


def _identifying(identify: Identify, handler: Handler, is_stream: bool) -> Handler:
    async def unary(request: object, caller: Caller) -> Any:
        return await handler(request, await identify(caller))

    async def stream(request: object, caller: Caller) -> AsyncIterator[bytes]:
        async with aclosing(handler(request, await identify(caller))) as responses:
            async for response in responses:
                yield response

    def choose(request: object, caller: Caller) -> Any:
        return (handler if not caller.player_token else stream if is_stream else unary)(request, caller)

    return choose


def as_refusal(error: Exception) -> Refusal:
    """What a caller may be told of an error. An unforeseen one could name a card, so it is only logged."""
    if isinstance(error, Refusal):
        return error.with_traceback(None)  # whose frames would keep a large request until the collector runs
    logger.error("a call failed", exc_info=error)
    return Refusal("INTERNAL", "Something went wrong in the host. Its log has the details.")


def draining() -> Refusal:
    return Refusal("DRAINING", "This worker is shutting down. Try again: another will answer.")
