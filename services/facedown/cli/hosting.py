"""What the commands that a host runs have in common: settings, and running until told to stop."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
import uvloop
from pydantic import ValidationError

from facedown.archive.storage import BadArchive
from facedown.cli.output import fail
from facedown.host.signals import stop_signals
from facedown.settings import Settings
from facedown.store.urls import BadUrl
from facedown.table.refusals import Refusal
from facedown.worker.event_loop import EventLoop

T = TypeVar("T")


def flag(setting: str) -> Any:
    """The option for a setting. Its default is None, which leaves the setting to the environment."""
    field = Settings.model_fields[setting]
    default = f" Default: {field.default}." if field.default not in (None, "", [], False) else ""
    return typer.Option(
        f"--{setting.replace('_', '-')}", help=f"{field.description}{default}", show_default=False
    )


Redis = Annotated[str | None, flag("redis")]
Replicas = Annotated[int | None, flag("replicas")]
Archive = Annotated[str | None, flag("archive")]
Webhooks = Annotated[str | None, flag("webhooks")]
Host = Annotated[str | None, flag("host")]
Port = Annotated[int | None, flag("port")]
HttpPort = Annotated[int | None, flag("http_port")]
MetricsPort = Annotated[int | None, flag("metrics_port")]
PublicUrl = Annotated[str | None, flag("public_url")]
TlsCert = Annotated[Path | None, flag("tls_cert")]
TlsKey = Annotated[Path | None, flag("tls_key")]


def settings_from(**flags: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        faults = (f"The setting {fault['loc'][0]} is wrong: {fault['msg']}." for fault in error.errors())
        fail("\n".join(faults), 2)


def require_redis(settings: Settings) -> None:
    if not settings.redis:
        fail("Name a Redis with --redis or FACEDOWN_REDIS, such as redis://localhost:6379.", 2)


def run(work: Coroutine[Any, Any, T]) -> T:
    try:
        return uvloop.run(work, loop_factory=EventLoop)
    except BadUrl as fault:
        fail(f"Cannot use the Redis URL. {fault}", 2)
    except BadArchive as fault:
        fail(str(fault), 2)
    except Refusal as refusal:
        fail(no_redis(refusal))


def no_redis(refusal: Refusal) -> str:
    cause = "it does not answer" if isinstance(refusal.__cause__, TimeoutError) else refusal.__cause__
    return f"Cannot use Redis: {cause or refusal}"


def catch_stop_signals() -> Callable[[], Coroutine[Any, Any, object]]:
    """Catches Ctrl-C and the stop signals from now on. Gives a function that waits until one has come."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, *stop_signals()):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop.wait
