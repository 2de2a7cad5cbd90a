"""Redis for the tests: a container where a Docker engine answers, else the server that `serve` runs."""

from contextlib import contextmanager

import docker

from facedown.store.private_server import DURABLE, private_server


def docker_answers():
    try:
        return docker.from_env(timeout=2).ping()
    except docker.errors.DockerException:
        return False


@contextmanager
def container_redis():
    from testcontainers.community.redis import RedisContainer

    container = RedisContainer("redis:7").with_command(["redis-server", *DURABLE])
    with container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"


def any_redis(folder):
    return container_redis() if docker_answers() else private_server(folder)
