"""docker-compose.yml without Docker: each container is a process, with a loopback address and a folder.

Commands, settings, health checks and nginx's configuration are the file's own. Only addresses and absolute
paths are rewritten, and a small name server stands in for Docker's.
"""

import json
import os
import random
import re
import shutil
import socket
import socketserver
import struct
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from facedown.store.private_server import server_program
from tests.support.processes import FACEDOWN, PATIENCE, Process, wait_until
from tests.support.tools import require

ROOT = Path(__file__).parents[2]
DOCKERS_DNS = "127.0.0.11"
AS_ROOT = ["-g", "user root;"]  # or nginx would look for a group that not every system has


def compose_config(folder, settings):
    """The compose file as Compose reads it, with these settings in its .env."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    shutil.copytree(ROOT / "deploy", folder / "deploy")
    (folder / ".env").write_text(
        "".join(f"FACEDOWN_{name.upper()}={value}\n" for name, value in settings.items())
    )
    command = [require("docker-compose"), "config", "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)


@dataclass
class Container:
    service: str
    address: str
    root: Path
    process: Process = None


class Stack:
    def __init__(self, processes, services, dns_port):
        self.containers = []
        self._processes, self._services, self._dns_port = processes, services, dns_port
        self._subnet = f"127.{random.randrange(1, 255)}.{random.randrange(255)}"

    def up(self):
        for wave in (["redis"], ["worker", "jobs"], ["proxy"]):
            started = [self.start(name) for name in wave for _ in range(self._replicas(name))]
            for container in started:
                self.wait_until_healthy(container)
        assert {container.service for container in self.containers} == set(self._services)
        self.grpc, self.http = (
            f"{started[0].address}:{port['target']}" for port in self._services["proxy"]["ports"]
        )

    def running(self, service):
        return [each for each in self.containers if each.service == service and each.process.poll() is None]

    def volume(self, name):
        return self._processes.folder / "volumes" / name

    def start(self, service):
        address = f"{self._subnet}.{len(self.containers) + 2}"
        container = Container(service, address, self._processes.folder / address)
        self._mount(container)
        self.containers.append(self.restart(container))
        return container

    def restart(self, container):
        definition = self._services[container.service]
        entrypoint = ["facedown"] if "build" in definition else []
        command = self._command(container, entrypoint + definition["command"])
        container.process = self._processes.start(program=command, **self._settings(container))
        return container

    def stop(self, container):
        """As `docker stop` does. Gives the exit status."""
        container.process.terminate()
        return container.process.wait(PATIENCE)

    def is_healthy(self, container):
        if check := self._services[container.service].get("healthcheck"):
            command = self._command(container, check["test"][1:])
            return self._processes.run(program=command, **self._settings(container)).returncode == 0
        return True

    def wait_until_healthy(self, container):
        wait_until(
            lambda: container.process.poll() is not None or self.is_healthy(container), container.service
        )
        assert container.process.poll() is None, container.process.output

    def _replicas(self, service):
        return self._services[service].get("deploy", {}).get("replicas", 1)

    def _mount(self, container):
        for folder in ("tmp", "opt"):
            (container.root / folder).mkdir(parents=True)
        shutil.copy(ROOT / "deploy/healthcheck.py", container.root / "opt")
        for volume in self._services[container.service].get("volumes", []):
            target = container.root / volume["target"].lstrip("/")
            target.parent.mkdir(parents=True, exist_ok=True)
            if volume["type"] == "bind":
                target.write_text(self._local(container, Path(volume["source"]).read_text()))
            else:
                self.volume(volume["source"]).mkdir(parents=True, exist_ok=True)
                target.symlink_to(self.volume(volume["source"]))

    def _settings(self, container):
        environment = self._services[container.service].get("environment", {})
        return {
            name.removeprefix("FACEDOWN_"): self._local(container, value)
            for name, value in environment.items()
        }

    def _command(self, container, words):
        redis = server_program()
        programs = {
            "facedown": FACEDOWN,
            "python": [sys.executable],
            "nginx": [require("nginx"), *AS_ROOT * (os.geteuid() == 0)],
            "valkey-server": [redis, "--bind", container.address],
            "valkey-cli": [redis.with_name(redis.name.replace("server", "cli")), "-h", container.address],
        }
        return [*programs[words[0]], *(self._local(container, word) for word in words[1:])]

    def _local(self, container, text):
        text = re.sub(r"(?<!\S)/(?=\w)", f"{container.root}/", text)
        text = re.sub(r"listen (?=\d)", f"listen {container.address}:", text)
        text = re.sub(r"(?<=redis://)\w+", lambda name: self.running(name[0])[0].address, text)
        return text.replace("0.0.0.0", container.address).replace(DOCKERS_DNS, f"127.0.0.1:{self._dns_port}")


class NameServer(socketserver.BaseRequestHandler):
    """Answers a query for a service's name with the addresses of its running containers."""

    def handle(self):
        query, line = self.request
        name = query[13 : 13 + query[12]].decode()
        question = query[12 : query.index(0, 12) + 5]
        records = [
            struct.pack("!HHHIH", 0xC00C, 1, 1, 600, 4) + socket.inet_aton(container.address)
            for container in self.server.stack.running(name)
        ]
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        line.sendto(header + question + b"".join(records), self.client_address)


@contextmanager
def compose_up(processes, **settings):
    if sys.platform != "linux":
        pytest.skip("only Linux has a whole network of loopback addresses")
    services = compose_config(processes.folder, settings)["services"]
    with socketserver.UDPServer(("127.0.0.1", 0), NameServer) as dns:
        dns.stack = Stack(processes, services, dns.server_address[1])
        threading.Thread(target=dns.serve_forever).start()
        try:
            dns.stack.up()
            yield dns.stack
        finally:
            dns.shutdown()
