"""Carries services over Connect and gRPC-Web."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from protobuf import wkt

from facedown.table.refusals import Refusal
from facedown.web.parsing import Body, read_request
from facedown.wire.errors import CODES, REASON_KEY, error_info
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import PLAYER_HEADER, Caller
from facedown.worker.limits import LARGEST_MESSAGE
from facedown.worker.scheduler import CLIENT
from facedown.worker.services import Handler, Service, as_refusal

Context = RequestContext[Any, Any]


class Application(ConnectASGIApplication[Service]):
    def __init__(self, worker: WorkerContext, service: Service) -> None:
        self._path = f"/{service.descriptor.full_name}"
        endpoints = {
            f"{self._path}/{method.name}": Call(worker, method, handler).endpoint()
            for method, handler in service.handlers()
        }
        super().__init__(
            service=service,
            endpoints=lambda _: endpoints,
            read_max_bytes=LARGEST_MESSAGE,
            codecs=[BinaryCodec(), JsonCodec()],
        )

    @property
    def path(self) -> str:
        return self._path


class BinaryCodec:
    """Both codecs leave parsing to the call, so that a garbled request is refused like any other."""

    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: Any) -> Body:
        return Body(bytes(data), is_json=False)


class JsonCodec:
    """Unlike connectrpc's own, it refuses a misspelt field rather than leave it out in silence."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        fields = json_format.MessageToDict(message)
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()

    def decode(self, data: bytes | bytearray, message_class: Any) -> Body:
        return Body(bytes(data), is_json=True)


class Call:
    """One RPC's handler, as an endpoint of connectrpc."""

    def __init__(self, worker: WorkerContext, method: MethodDescriptor, handler: Handler) -> None:
        self._worker, self._method, self._handler = worker, method, handler
        self._response = GetMessageClass(method.output_type)

    def endpoint(self) -> Any:
        method = self._method
        info: Callable[..., MethodInfo[Any, Any]] = partial(
            MethodInfo,
            name=method.name,
            service_name=method.containing_service.full_name,
            input=GetMessageClass(method.input_type),
            output=self._response,
            idempotency_level=IdempotencyLevel.UNKNOWN,
        )
        if method.client_streaming:
            return Endpoint.bidi_stream(info(stream_type=StreamType.BIDI_STREAM), self._two_way)
        if method.server_streaming:
            return Endpoint.server_stream(info(stream_type=StreamType.SERVER_STREAM), self._stream)
        return Endpoint.unary(info(stream_type=StreamType.UNARY), self._unary)

    async def _unary(self, request: Body, context: Context) -> Message:
        try:
            caller = self._caller(context)
            response: Message = await self._handler(await self._read(request), caller)
        except Exception as error:
            raise self._refused(context, error) from None
        return response

    def _stream(self, request: Body, context: Context) -> AsyncIterator[Message]:
        return self._send(lambda: self._read(request), context)

    def _two_way(self, requests: AsyncIterator[Body], context: Context) -> AsyncIterator[Message]:
        async def messages() -> AsyncIterator[Message]:
            try:
                async for request in requests:
                    yield await self._read(request)
            except ConnectError as error:
                raise Refusal("BAD_REQUEST", f"The stream cannot be read: {error.message}.") from None

        async def stream() -> AsyncIterator[Message]:
            return messages()

        return self._send(stream, context)

    async def _send(
        self, request: Callable[[], Awaitable[object]], context: Context
    ) -> AsyncIterator[Message]:
        """When the client goes away, connectrpc cancels this, which closes the handler."""
        try:
            caller = self._caller(context)
            async with aclosing(self._handler(await request(), caller)) as responses:
                async for response in responses:
                    yield self._response.FromString(response)
        except Exception as error:
            raise self._refused(context, error) from None

    async def _read(self, body: Body) -> Message:
        return await read_request(body, self._method, self._worker.rooms.scheduler)

    def _caller(self, context: Context) -> Caller:
        headers = context.request_headers
        forwarded = ",".join(headers.getall("x-forwarded-for"))
        bearer, player = headers.get("authorization", ""), headers.get(PLAYER_HEADER, "")
        caller = self._worker.credentials.caller(bearer, _address(context), forwarded, player)
        CLIENT.set(caller.address)
        return caller

    def _refused(self, context: Context, error: Exception) -> ConnectError:
        try:
            caller = self._caller(context)
        except Refusal:
            caller = Caller(address=_address(context))
        refusal = self._worker.limits.refused(as_refusal(error), caller)
        context.response_trailers[REASON_KEY] = refusal.reason
        return ConnectError(Code[CODES[refusal.reason].name], refusal.message, [ErrorInfo(refusal)])


class ErrorInfo(ErrorDetail):
    """A google.rpc.ErrorInfo. Connect prints its `value()` beside its bytes, for those who read the JSON."""

    def __init__(self, refusal: Refusal) -> None:
        info = error_info(refusal)
        type_url = f"type.googleapis.com/{info.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=info.SerializeToString()))
        self._readable = wkt.Struct.from_json(json_format.MessageToJson(info))

    def value(self, *_: object) -> Any:
        return self._readable


def _address(context: Context) -> str:
    return (context.client_address or "").rpartition(":")[0]
