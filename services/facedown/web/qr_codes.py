"""QR codes for the page, which has no library of its own. It sends only what the host knows already."""

import asyncio

import segno
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from facedown.table.refusals import Refusal
from facedown.worker.context import WorkerContext

LONGEST_TEXT = 300  # bytes
MASK = 2  # any is valid, and choosing the best takes six times as long


class QrCodes:
    """Answers the POST of a text with the `rows` of its code, each a string of 1 for dark and 0 for light."""

    def __init__(self, worker: WorkerContext) -> None:
        self._worker = worker

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive))
        except Refusal as refusal:
            status = 429 if refusal.reason == "RATE_LIMITED" else 400
            response = JSONResponse({"message": refusal.message}, status)
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        peer = request.client.host if request.client else ""
        caller = self._worker.credentials.caller(
            "", peer, ",".join(request.headers.getlist("x-forwarded-for"))
        )
        self._worker.limits.count("replays", caller)
        text = b""
        async for part in request.stream():
            if len(text := text + part) > LONGEST_TEXT:
                break
        if request.method != "POST" or not 0 < len(text) <= LONGEST_TEXT:
            raise Refusal("BAD_REQUEST", f"For a QR code, POST a text of up to {LONGEST_TEXT} bytes.")
        await self._worker.rooms.scheduler.pace("QR codes")
        code = await asyncio.to_thread(segno.make_qr, text, mask=MASK)
        return JSONResponse({"rows": ["".join(map(str, row)) for row in code.matrix]})
