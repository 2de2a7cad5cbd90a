"""`facedown serve`: a whole deployment in one command."""

import os
import secrets
import signal
import socket
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from pydantic import SecretStr

from facedown.cli import hosting
from facedown.cli.output import fail
from facedown.cli.worker import serve_until_stopped
from facedown.host.children import restarting
from facedown.host.jobs_process import running_jobs
from facedown.host.signals import stop_signals
from facedown.host.worker import Worker, address
from facedown.settings import Settings
from facedown.store.private_server import NoServer, private_server
from facedown.webhooks.receivers import BadReceivers, read_receivers

HTTP_PORT = 8080  # or any other, if that is taken

say = partial(print, flush=True)


def command(
    data: Annotated[Path | None, hosting.flag("data")] = None,
    port: hosting.Port = None,
    redis: hosting.Redis = None,
    host: hosting.Host = None,
    http_port: hosting.HttpPort = None,
    metrics_port: hosting.MetricsPort = None,
    public_url: hosting.PublicUrl = None,
    archive: hosting.Archive = None,
    tls_cert: hosting.TlsCert = None,
    tls_key: hosting.TlsKey = None,
    webhooks: hosting.Webhooks = None,
) -> None:
    """Run everything on this machine. Without --redis, it starts a private Redis on the data folder."""
    settings = hosting.settings_from(**locals())
    try:
        read_receivers(settings.webhooks)  # or the jobs would fail on it, again and again
    except BadReceivers as fault:
        fail(str(fault), 2)
    for number in stop_signals():  # exit cleanly, until the worker sets its own handlers
        signal.signal(number, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        try:
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(settings.data / "serve.lock", timeout=0))
            settings.admin_token = settings.admin_token or _admin_token(settings.data / "admin-token")
            settings.redis = settings.redis or stack.enter_context(
                private_server(
                    settings.data / "redis", say, partial(restarting, "redis", stop=signal.SIGTERM)
                )
            )
        except Timeout:
            fail(
                f"Another 'facedown serve' is using {settings.data}. Stop it, or choose a folder with --data."
            )
        except NoServer as fault:
            fail(str(fault))
        except OSError as error:
            fail(f"Cannot use the data folder {settings.data}: {error.strerror}.")
        if settings.http_port is None:
            settings.http_port = HTTP_PORT if _is_free(settings.host, HTTP_PORT) else 0
        if "log_format" not in settings.model_fields_set:
            settings.log_format = "text"
        settings.archive = settings.archive or str((settings.data / "archive").resolve())
        stack.enter_context(running_jobs(settings))
        serve_until_stopped(settings, partial(_welcome, settings))
    say("Stopped.")


def _admin_token(file: Path) -> SecretStr:
    if not file.exists() or not file.read_text().strip():
        with open(file, "w", opener=partial(os.open, mode=0o600)) as opened:
            opened.write(f"fd_{secrets.token_urlsafe(24)}\n")
    return SecretStr(file.read_text().strip())


def _is_free(host: str, port: int) -> bool:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET):
            return True
    except OSError:
        return False


def _welcome(settings: Settings, worker: Worker) -> None:
    reachable = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
    scheme, tls = ("https", " --tls") if settings.tls_cert else ("http", "")
    page = settings.public_url or f"{scheme}://{address(reachable, worker.http_port or 0)}/"
    program = sys.argv[0] if Path(sys.argv[0]).name == "facedown" else "facedown"
    say(
        f"Facedown is listening on {address(settings.host, worker.port)} (gRPC), "
        f"with its data in {settings.data}.\n"
        f"  Play in a browser:   {page}\n"
        f"  Play in a terminal:  {program} play cockroach --server {address(reachable, worker.port)}{tls}\n"
        "  Stop with Ctrl-C."
    )
