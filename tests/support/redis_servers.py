"""Single Redis processes on loopback, with TLS, client certificates and passwords."""

import os
import signal
from urllib.parse import quote, urlencode

import redis
import trustme
from redis.backoff import NoBackoff
from redis.retry import Retry

from facedown.store.private_server import DURABLE, server_program
from facedown.store.torn_writes import cut_torn_write
from tests.support.processes import Process, free_port, wait_until

LOOPBACK = "127.0.0.1"
USER, PASSWORD = "facedown", "p@ss/w:rd?,#+"
ROOT_PASSWORD = "the-default-users-password"
RIGHTS = "~fd:* &fd:* ~facedown-jobs:* +@all -@dangerous +config|get"  # as docs/scaling.md gives them


class Certificates:
    """An authority, and one certificate from it that serves for both ends."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.ca, self.cert, self.key = (str(folder / f"{name}.pem") for name in ("ca", "cert", "key"))
        authority = trustme.CA()
        issued = authority.issue_cert(LOOPBACK)
        authority.cert_pem.write_to_path(self.ca)
        issued.cert_chain_pems[0].write_to_path(self.cert)
        issued.private_key_pem.write_to_path(self.key)
        self.options = {"ssl_ca_certs": self.ca, "ssl_certfile": self.cert, "ssl_keyfile": self.key}


def secure_url(scheme, ports, certificates, path="", password=PASSWORD, **options):
    hosts = ",".join(f"{LOOPBACK}:{port}" for port in ports)
    query = urlencode(certificates.options | options, quote_via=quote)
    return f"{scheme}://{USER}:{quote(password, safe='')}@{hosts}{path}?{query}"


class Server:
    """Runs the program that REDIS_SERVER names, or else the one that `facedown serve` would."""

    def __init__(self, folder, certificates, *settings, sentinel=False):
        self.port = free_port()
        self.folder = folder / str(self.port)
        self.folder.mkdir(parents=True)
        self._sentinel = sentinel
        lines = [
            f"bind {LOOPBACK}",
            "port 0",
            f"tls-port {self.port}",
            f'tls-ca-cert-file "{certificates.ca}"',
            f'tls-cert-file "{certificates.cert}"',
            f'tls-key-file "{certificates.key}"',
            "tls-replication yes",
            f"requirepass {ROOT_PASSWORD}",
        ]
        if not sentinel:
            lines += [
                f'{name[2:]} "{value}"' for name, value in zip(DURABLE[::2], DURABLE[1::2], strict=True)
            ]
            lines += [f"masterauth {ROOT_PASSWORD}", f'user {USER} on ">{PASSWORD}" {RIGHTS}']
            lines += ["repl-diskless-sync-delay 0", "hz 20"]
        (self.folder / "server.conf").write_text("\n".join([*lines, *settings, ""]))
        how = {"protocol": 2, "retry": Retry(NoBackoff(), 0), "socket_timeout": 30, "ssl": True}
        self.client = redis.Redis(LOOPBACK, self.port, password=ROOT_PASSWORD, **how, **certificates.options)
        self.client.response_callbacks.clear()
        self.process, self.is_awake = None, False

    def __call__(self, *command):
        """The raw reply."""
        return self.client.execute_command(*command)

    def info(self, *command):
        lines = self(*command).decode().splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    @property
    def is_primary(self):
        return self("ROLE")[0] == b"master"

    def start(self):
        program = os.environ.get("REDIS_SERVER") or server_program()
        cut_torn_write(program, self.folder)  # as its operator would
        command = [program, self.folder / "server.conf"]
        mode = ["--sentinel"] if self._sentinel else []
        self.process = Process([*command, *mode], self.folder / "server.log", cwd=self.folder)
        wait_until(self._answers, f"the server on port {self.port}")
        self.is_awake = True

    def kill(self):
        self.is_awake = False
        if self.process:
            self.process.kill()
            self.process.wait()
        self.client.connection_pool.disconnect()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)
        self.is_awake = False

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)
        self.is_awake = True

    def revive(self):
        self.thaw() if self.process.poll() is None else self.start()

    def _answers(self):
        assert self.process.poll() is None, self.process.output
        try:
            return self("PING")
        except redis.RedisError:
            return False
