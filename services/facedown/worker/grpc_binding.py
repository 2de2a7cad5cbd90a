"""Carries services over gRPC."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace
from typing import Any, NoReturn
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from facedown.table.refusals import Refusal
from facedown.wire.errors import CODES, REASON_KEY, rpc_status
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import PLAYER_HEADER, Caller
from facedown.worker.limits import LARGEST_REQUEST, admit_bulky
from facedown.worker.scheduler import CLIENT
from facedown.worker.services import Handler, Service, as_refusal
from facedown.worker.stream_writer import StreamWriter

Context = grpc.aio.ServicerContext


def bind(server: grpc.aio.Server, worker: WorkerContext, service: Service) -> None:
    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {}
    for method, handler in service.handlers():
        call = Call(worker, handler, method)
        if method.client_streaming:
            handlers[method.name] = grpc.stream_stream_rpc_method_handler(call.two_way)
        elif method.server_streaming:
            handlers[method.name] = grpc.unary_stream_rpc_method_handler(call.stream)
        else:
            handlers[method.name] = grpc.unary_unary_rpc_method_handler(call.unary)
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(service.descriptor.full_name, handlers)]
    )


class Call:
    """One RPC. It parses its own requests, so that a garbled one is refused like any other."""

    def __init__(self, worker: WorkerContext, handler: Handler, method: MethodDescriptor) -> None:
        self._worker, self._handler, self._method = worker, handler, method
        self._parse = GetMessageClass(method.input_type).FromString

    async def unary(self, request: bytes, context: Context[bytes, bytes]) -> bytes:
        try:
            caller = self._caller(context)
            response: Message = await self._handler(await self._read(request), caller)
        except Exception as error:
            del request  # gRPC keeps this frame until the collector runs
            await self._refuse(context, error)
        return response.SerializeToString()

    async def stream(self, request: bytes, context: Context[bytes, bytes]) -> None:
        try:
            await self._send(lambda: self._read(request), context)
        finally:
            request = b""  # likewise

    async def two_way(self, _: object, context: Context[bytes, bytes]) -> None:
        async def requests() -> AsyncIterator[Message]:
            while isinstance(request := await context.read(), bytes):
                yield await self._read(request)

        async def stream() -> AsyncIterator[Message]:
            return requests()

        await self._send(stream, context)

    async def _send(self, request: Callable[[], Awaitable[object]], context: Context[bytes, bytes]) -> None:
        try:
            async with StreamWriter(context.write) as writer:
                caller = replace(self._caller(context), shortcut=writer.offer)
                async with aclosing(self._handler(await request(), caller)) as responses:
                    await context.send_initial_metadata(())
                    async for response in responses:
                        await writer.send(response)
        except grpc.aio.InternalError:
            return  # the client hung up in the middle of a write
        except Exception as error:
            await self._refuse(context, error)

    async def _read(self, request: bytes) -> Message:
        if len(request) > LARGEST_REQUEST:
            await admit_bulky(self._method.name, request, self._worker.rooms.scheduler)
        try:
            return self._parse(request)
        except DecodeError:
            raise Refusal("BAD_REQUEST", "The request is not a message of this RPC.") from None

    def _caller(self, context: Context[bytes, bytes]) -> Caller:
        headers: dict[str, Any] = dict(context.invocation_metadata() or ())
        forwarded = headers.get("x-forwarded-for", "")
        bearer, player = headers.get("authorization", ""), headers.get(PLAYER_HEADER, "")
        caller = self._worker.credentials.caller(bearer, _address(context), forwarded, player)
        CLIENT.set(caller.address)
        return caller

    async def _refuse(self, context: Context[bytes, bytes], error: Exception) -> NoReturn:
        try:
            caller = self._caller(context)
        except Refusal:
            caller = Caller(address=_address(context))
        refusal = self._worker.limits.refused(as_refusal(error), caller)
        details = ("grpc-status-details-bin", rpc_status(refusal).SerializeToString())
        await context.abort(CODES[refusal.reason], refusal.message, (details, (REASON_KEY, refusal.reason)))


def _address(context: Context[bytes, bytes]) -> str:
    """The host in a peer such as "ipv4:127.0.0.1:4711"."""
    return unquote(context.peer().partition(":")[2].rpartition(":")[0]).strip("[]")
