"""All that answers on the HTTP port: the services, the page, and the headers that guard them."""

import re
from collections.abc import Iterable
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facedown.settings import Settings
from facedown.web.connect_binding import Application
from facedown.web.qr_codes import QrCodes
from facedown.wire.errors import REASON_KEY
from facedown.worker.context import WorkerContext
from facedown.worker.health import Health
from facedown.worker.services import Service

STATIC = Path(__file__).parent / "static"

ORIGIN = re.compile(r"https?://[A-Za-z0-9.-]+(:[0-9]+)?(?=/|$)")
POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
HEADERS = {
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), geolocation=(), microphone=()",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}
HEADERS_OVER_TLS = {"cross-origin-opener-policy": "same-origin"}  # over plain HTTP, browsers warn of it

SENT_BY_CLIENTS = (
    "authorization",
    "connect-accept-encoding",
    "connect-content-encoding",
    "connect-protocol-version",
    "connect-timeout-ms",
    "content-encoding",
    "facedown-player",
    "facedown-table",
    "grpc-timeout",
    "x-grpc-web",
    "x-user-agent",
)
READ_BY_CLIENTS = (
    "grpc-message",
    "grpc-status",
    "grpc-status-details-bin",
    REASON_KEY,
    f"trailer-{REASON_KEY}",
)


def site(worker: WorkerContext, services: Iterable[Service], health: Health) -> ASGIApp:
    shared = CORSMiddleware(
        _router(worker, services, health),
        allow_origins=[origin.rstrip("/").lower() for origin in worker.settings.allowed_origins],
        allow_methods=["POST"],
        allow_headers=SENT_BY_CLIENTS,
        expose_headers=READ_BY_CLIENTS,
        max_age=7200,
    )
    return _with_headers(shared, HEADERS | {"content-security-policy": _policy(worker.settings)})


def _router(worker: WorkerContext, services: Iterable[Service], health: Health) -> ASGIApp:
    applications = [Application(worker, service) for service in services]
    routes: dict[str, ASGIApp] = {application.path: application for application in applications}
    files = ExceptionMiddleware(StaticFiles(directory=STATIC, html=True))

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        answer = routes.get(scope["path"].rpartition("/")[0], files)
        if scope["path"] == "/config.json":
            answer = JSONResponse(_config(worker.settings))
        elif scope["path"] == "/qr-code":
            answer = QrCodes(worker)
        elif scope["path"] in ("/livez", "/readyz"):
            is_well = health.is_live if scope["path"] == "/livez" else health.is_ready
            answer = JSONResponse({"ok": is_well, "faults": sorted(health.faults)}, 200 if is_well else 503)
        elif answer is not files and (fault := _content_type_fault(scope)):
            answer = PlainTextResponse(f"{fault}\n", 415)
        scope = {**scope, "headers": _as_utf8(scope["headers"])}
        await answer(scope, _paced(receive, worker) if _is_compressed(scope) else receive, send)

    return route


def _is_compressed(scope: Scope) -> bool:
    encodings = (b"content-encoding", b"connect-content-encoding", b"grpc-encoding")
    return any(name in encodings and value != b"identity" for name, value in scope["headers"])


def _paced(receive: Receive, worker: WorkerContext) -> Receive:
    """A few bytes may unpack to megabytes, so each part of the body is handed on in a slice."""

    async def paced() -> Message:
        message = await receive()
        await worker.rooms.scheduler.pace("compressed requests")
        return message

    return paced


def _as_utf8(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """HTTP allows any bytes in a header, but connectrpc fails on those that are not UTF-8."""
    return [(name, value.decode(errors="replace").encode()) for name, value in headers]


def _content_type_fault(scope: Scope) -> str:
    """Advice for a wrong content type, to which connectrpc would give an empty page or log an error."""
    kind = Headers(scope=scope).get("content-type", "")
    if kind.startswith("application/grpc") and not kind.startswith("application/grpc-web"):
        return "This port speaks Connect and gRPC-Web. gRPC has a port of its own."
    if scope["method"] == "POST" and kind in ("", "application/x-www-form-urlencoded"):
        return "Send the header 'content-type: application/json'."
    return ""


def _config(settings: Settings) -> dict[str, object]:
    """What the page has to know of its host."""
    return {
        "publicUrl": settings.public_url,
        "createNeedsAdmin": settings.create_needs_admin,
        "matchmaking": settings.allows_matchmaking,
        "heartbeatSeconds": settings.heartbeat_seconds,
    }


def _policy(settings: Settings) -> str:
    """The page may call only its host, and the OpenID provider at which it signs in."""
    origins = (ORIGIN.match(url) for url in (settings.jwt_issuer, *settings.oidc_origins))
    sources = ["'self'", *(origin[0] for origin in origins if origin)]
    return "; ".join((*POLICY, f"connect-src {' '.join(sources)}"))


def _with_headers(inner: ASGIApp, headers: dict[str, str]) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        # The page is checked on every load, so that its modules never come from two releases.
        caching = {"cache-control": "no-store" if scope["method"] == "POST" else "no-cache"}
        added = headers | caching | (HEADERS_OVER_TLS if scope["scheme"] == "https" else {})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        await inner(scope, receive, send_with_headers)

    return answer
