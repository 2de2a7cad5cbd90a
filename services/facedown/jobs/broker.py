"""Celery's settings for a broker that is named as Facedown names any Redis."""

import ssl
from typing import Any
from urllib.parse import quote

from facedown.settings import Settings
from facedown.store.urls import SCHEMES, Address, BadUrl, RedisUrl, parse_url

PREFIX = "facedown-jobs:"  # of the broker's keys


def broker_config(settings: Settings) -> dict[str, Any]:
    """Raises BadUrl. A `broker` that is not one of our Redis URLs goes to Celery as it is."""
    given = settings.broker or settings.redis
    if settings.broker and given.partition("://")[0].lower() not in SCHEMES:
        return {"broker_url": given}
    url = parse_url(given)
    if url.kind == "cluster":
        if settings.broker:
            raise BadUrl("Celery cannot use Redis Cluster as its broker. Name a standalone Redis, or none.")
        # Celery cannot use Cluster. A broker in memory will do, as the next sweep finds any lost task again.
        return {"broker_url": "memory://localhost"}
    # An acknowledgement that fails to reach Redis would stop the process from taking any other task.
    # None is needed, as the next sweep finds any lost task again.
    options: dict[str, Any] = {"global_keyprefix": PREFIX, "socket_timeout": 10, "ack_emulation": False}
    tls = None if url.tls is None else url.tls | {"ssl_cert_reqs": _verification(url.tls)}
    if url.kind == "sentinel":
        secure = {"ssl": True, **tls} if tls else {}
        options |= {"master_name": url.service, "sentinel_kwargs": url.sentinel_login | secure}
    return {
        "broker_url": ";".join(_celery_url(url, seed) for seed in url.seeds),
        "broker_transport_options": options,
        "broker_use_ssl": tls or False,
    }


def _celery_url(url: RedisUrl, seed: Address) -> str:
    username, password = (quote(url.login.get(part, ""), safe="") for part in ("username", "password"))
    login = f"{username}:{password}@" if url.login else ""
    if seed.port is None:
        return f"redis+socket://{login}{quote(seed.host)}?virtual_host={url.db}"
    host = f"[{seed.host}]" if ":" in seed.host else seed.host
    return f"{'sentinel' if url.kind == 'sentinel' else 'redis'}://{login}{host}:{seed.port}/{url.db}"


def _verification(tls: dict[str, Any]) -> ssl.VerifyMode:
    return ssl.CERT_NONE if tls.get("ssl_cert_reqs") == "none" else ssl.CERT_REQUIRED
