"""Carries Play over WebSockets: a binary message is one PlayRequest or PlayResponse."""

from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from urllib.parse import urlsplit

from google.protobuf.message import Message
from picows import WSUpgradeRequest, WSUpgradeResponse, WSUpgradeResponseWithListener

from facedown.settings import Settings
from facedown.table.refusals import Refusal
from facedown.v1 import table_service_pb2 as pb
from facedown.web.parsing import Body, read_request
from facedown.web.sockets import Socket
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.scheduler import CLIENT
from facedown.worker.services import Service, as_refusal, draining
from facedown.worker.stream_calls import heartbeat
from facedown.worker.tasks import Tasks

PATH = "/facedown.v1.TableService/Play"
SUBPROTOCOL = "facedown.v1"


class PlaySockets:
    def __init__(self, worker: WorkerContext, services: Iterable[Service]) -> None:
        self._worker, self._tasks = worker, Tasks()
        [(self._method, self._handler)] = [
            (method, handler)
            for service in services
            for method, handler in service.handlers()
            if f"/{service.descriptor.full_name}/{method.name}" == PATH
        ]

    def accept(self, request: WSUpgradeRequest, peer: str) -> WSUpgradeResponseWithListener:
        headers, (path, _, query) = request.headers, request.path.partition(b"?")
        if path != PATH.encode():
            return _turned_away(HTTPStatus.NOT_FOUND, f"The only WebSocket here is at {PATH}.")
        if query:
            return _turned_away(HTTPStatus.BAD_REQUEST, "The URL takes no query. Tokens go in subscriptions.")
        if "origin" in headers and not _may_call(
            headers["origin"], headers.get("host", ""), self._worker.settings
        ):
            return _turned_away(HTTPStatus.FORBIDDEN, "That origin is not in FACEDOWN_ALLOWED_ORIGINS.")
        try:
            forwarded = ",".join(headers.getall("x-forwarded-for", ()))
            caller = self._worker.credentials.caller(headers.get("authorization", ""), peer, forwarded)
        except Refusal as refusal:
            return _turned_away(HTTPStatus.UNAUTHORIZED, refusal.message)
        offered = ",".join(headers.getall("sec-websocket-protocol", ())).replace(",", " ").split()
        agreed = {"Sec-WebSocket-Protocol": SUBPROTOCOL} if SUBPROTOCOL in offered else None
        serve = partial(self._serve, caller)
        socket = Socket(self._worker.rooms.scheduler, lambda socket: self._tasks.spawn(serve(socket)))
        return WSUpgradeResponseWithListener(WSUpgradeResponse.create_101_response(agreed), socket)

    async def finish(self, timeout: float) -> None:
        """Call once the streams have been ended. A socket that is still open after the wait is cut."""
        await self._tasks.finish(timeout)
        self._tasks.cancel()

    async def _serve(self, caller: Caller, socket: Socket) -> None:
        CLIENT.set(caller.address)
        try:
            await socket.close(self._worker.limits.refused(await self._play(caller, socket), caller))
        finally:
            socket.cut()

    async def _play(self, caller: Caller, socket: Socket) -> Refusal:
        """A client cannot close only its side of a WebSocket, so it is always a refusal that ends this."""
        try:
            await socket.send(pb.PlayResponse(heartbeat=heartbeat(self._worker)).SerializeToString())
            playing = self._handler(self._requests(socket), replace(caller, shortcut=socket.offer))
            async with aclosing(playing) as responses:
                async for response in responses:
                    await socket.send(response)
        except Exception as error:
            return as_refusal(error)
        return draining()

    async def _requests(self, socket: Socket) -> AsyncIterator[Message]:
        async for message in socket.messages():
            yield await read_request(Body(message, False), self._method, self._worker.rooms.scheduler)


def _may_call(origin: str, host: str, settings: Settings) -> bool:
    """Browsers apply no CORS to WebSockets, so this lets in the pages that CORS would."""
    public = urlsplit(settings.public_url)
    allowed = [f"http://{host}", f"https://{host}", f"{public.scheme}://{public.netloc}"]
    allowed += (each.rstrip("/") for each in settings.allowed_origins)
    return "*" in allowed or origin.lower() in map(str.lower, allowed)


def _turned_away(status: HTTPStatus, why: str) -> WSUpgradeResponseWithListener:
    response = WSUpgradeResponse.create_error_response(status, f"{why}\n".encode())
    return WSUpgradeResponseWithListener(response, None)
