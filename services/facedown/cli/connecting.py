"""What the commands that call a server have in common: their options, and errors that say what to do."""

import asyncio
import socket
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import typer

from facedown.cli.output import fail
from facedown.client import DEFAULT_SERVER, AsyncClient, FacedownError, Timing
from facedown.engine.text import NotText, decode

T = TypeVar("T")

PATIENCE = 2  # seconds to keep trying an unreachable server; short, since a person is waiting

Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="FACEDOWN_SERVER",
        metavar="HOST:PORT",
        help=f"The server, or several of one host with commas between. Default: {DEFAULT_SERVER}.",
        show_default=False,
    ),
]
Token = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar=["FACEDOWN_TOKEN", "FACEDOWN_ADMIN_TOKEN"],
        metavar="TOKEN",
        help="A seat's, the owner's or the admin's token, or @FILE to read it from a file.",
        show_default=False,
    ),
]
Tls = Annotated[bool, typer.Option("--tls", envvar="FACEDOWN_TLS", help="Connect with TLS.")]
TlsCa = Annotated[
    Path | None,
    typer.Option(
        "--tls-ca",
        envvar="FACEDOWN_TLS_CA",
        help="Trust this PEM certificate instead of the usual ones. Implies --tls.",
        show_default=False,
    ),
]


@dataclass(frozen=True)
class Remote:
    """A server, from the options above: `Remote(server, tls, tls_ca).run(work)`."""

    server: str | None = None
    tls: bool = False
    tls_ca: Path | None = None

    @property
    def addresses(self) -> list[str]:
        addresses = (self.server or "").replace(",", " ").split() or [DEFAULT_SERVER]
        for address in addresses:
            host, _, port = address.rpartition(":")
            if (
                not host
                or "/" in host
                or not (port.isascii() and port.isdigit() and 0 < int(port[:6]) < 65536)
            ):
                fail(f"A server is HOST:PORT, such as {DEFAULT_SERVER}, not '{address}'.", 2)
        return addresses

    @property
    def flags(self) -> list[str]:
        """What another command needs to reach the same server."""
        flags = [] if self.addresses == [DEFAULT_SERVER] else ["--server", ",".join(self.addresses)]
        return flags + (["--tls-ca", str(self.tls_ca)] if self.tls_ca else ["--tls"] * self.tls)

    @property
    def fields(self) -> dict[str, Any]:
        """The options as JSON values, for `from_fields`."""
        return {"server": self.server, "tls": self.tls, "tls_ca": self.tls_ca and str(self.tls_ca.absolute())}

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        return cls(fields["server"], fields["tls"], fields["tls_ca"] and Path(fields["tls_ca"]))

    def client(self) -> AsyncClient:
        return AsyncClient(self.addresses, tls=self.tls, ca=self._ca(), timing=Timing(patience=PATIENCE))

    def run(self, work: Callable[[AsyncClient], Awaitable[T]], status: int = 1) -> T:
        """Run `work` with a client. An error that it lets through ends the command with `status`."""

        async def connected(client: AsyncClient) -> T:
            async with client:
                return await work(client)

        try:
            return asyncio.run(connected(self.client()))
        except FacedownError as error:
            fail(self.explain(error), status)
        except UnicodeEncodeError:
            fail("An argument has bytes that are not text.", 2)

    def explain(self, error: FacedownError) -> str:
        if error.reason == "MISSING_TOKEN":
            return f"{error.message.partition(', sent as')[0].rstrip('.')}. Give it with --token."
        if error.reason == "UNIMPLEMENTED":
            return f"What answers at {', '.join(self.addresses)} is not Facedown, or is an older release."
        if error.reason != "UNREACHABLE":
            return error.message
        cause = str(error.__cause__).lower()
        if "certificate" in cause or "verification" in cause:
            return f"{error} Its certificate is not trusted, or is for another name. See --tls-ca."
        # gRPC reports only the last failure among a name's addresses, so another may be listening.
        if "refused" in cause and not any(map(_listens, self.addresses)):
            return f"{error} Start a server with 'facedown serve', or name one with --server."
        if "resolv" in cause or "lookup" in cause:
            return f"{error} That host name is not known."
        if self.tls or self.tls_ca:
            return f"{error} That is no gRPC port with TLS, or its certificate is not trusted: see --tls-ca."
        return f"{error} Is that the gRPC port? If it has TLS, add --tls."

    def _ca(self) -> bytes | None:
        if self.tls_ca is None:
            return None
        try:
            ssl.create_default_context(cafile=self.tls_ca)
            return self.tls_ca.read_bytes()
        except ssl.SSLError:
            fail(f"{self.tls_ca} is not a PEM certificate.", 2)
        except OSError as error:
            fail(f"Cannot read {self.tls_ca}: {error.strerror}.", 2)


def read_token(token: str | None) -> str:
    """The value of --token, with @FILE read."""
    if not token or not token.startswith("@"):
        return (token or "").strip()
    try:
        return decode(Path(token[1:]).expanduser().read_bytes()).strip()
    except OSError as error:
        fail(f"Cannot read the token from {token[1:]}: {error.strerror}.", 2)
    except NotText as fault:
        fail(f"Cannot read the token from {token[1:]}. {fault}", 2)


def _listens(address: str) -> bool:
    host, _, port = address.rpartition(":")
    with suppress(OSError, ValueError), socket.create_connection((host.strip("[]"), int(port)), timeout=1):
        return True
    return False
