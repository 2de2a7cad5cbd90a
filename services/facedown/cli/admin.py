"""For groups of subcommands that all call a host with the admin token."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import typer

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.client import AsyncClient

T = TypeVar("T")


@dataclass(frozen=True)
class Admin:
    """The host that the options chose, and its admin token."""

    remote: Remote
    token: str

    def run(self, work: Callable[[AsyncClient, str], Awaitable[T]]) -> T:
        return self.remote.run(lambda client: work(client, self.token))


def choose_host(
    context: typer.Context,
    server: connecting.Server = None,
    token: connecting.Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
) -> None:
    context.obj = Admin(Remote(server, tls, tls_ca), read_token(token))


def say_rest(found: int, limit: int, if_none: str) -> None:
    """After a list for which one more than `limit` was asked."""
    if not 0 < found <= limit:
        print("There are more: raise --limit." if found else if_none)
