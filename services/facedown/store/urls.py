"""The URLs that name a Redis. No error quotes one: a mistyped password can end up in any of its parts."""

import re
import ssl
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl, unquote

Kind = Literal["standalone", "sentinel", "cluster"]

SCHEMES: dict[str, Kind] = {
    "redis": "standalone",
    "rediss": "standalone",
    "unix": "standalone",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
}
TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_check_hostname", "ssl_cert_reqs")
SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")

_URL = re.compile(r"([\w+]+)://(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?")
_HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|((?:[\w-]{1,63}\.)*[\w-]{1,63}\.?))(?::(\d{1,5}))?", re.ASCII)
_ENCODE = "Write / ? and # in a password as %2F, %3F and %23."


class BadUrl(ValueError):
    """The URL names no Redis that can be used. The message tells the operator why."""


def wrong_kind(mode: str) -> BadUrl:
    """For a server whose own `mode` is not the kind that its URL says."""
    scheme = "redis" if mode == "standalone" else f"redis+{mode}"
    return BadUrl(f"That server runs in {mode} mode, so its URL starts with {scheme}:// or the rediss form.")


class Address(NamedTuple):
    host: str  # or the path of a unix socket
    port: int | None


@dataclass(frozen=True)
class RedisUrl:
    """`login`, `sentinel_login` and `tls` are keyword arguments of a redis-py connection."""

    kind: Kind
    seeds: tuple[Address, ...]
    service: str  # the name by which the Sentinels know the primary
    db: int
    tls: dict[str, Any] | None
    login: dict[str, str] = field(repr=False)
    sentinel_login: dict[str, str] = field(repr=False)


def parse_url(url: str) -> RedisUrl:
    scheme = url.partition("://")[0].lower()
    if scheme not in SCHEMES:
        raise BadUrl(f"A Redis URL starts with one of {', '.join(f'{each}://' for each in SCHEMES)}.")
    if (parts := _URL.fullmatch(url)) is None:
        raise BadUrl(f"The Redis URL cannot be read. {_ENCODE}")
    _, user, hosts, path, query = parts.groups("")
    kind, secure = SCHEMES[scheme], scheme.startswith("rediss")
    seeds = (_socket(hosts, path),) if scheme == "unix" else _seeds(hosts, kind)
    options = _options(query, kind, secure)
    db, service = "" if scheme == "unix" else path.strip("/"), ""
    if kind == "sentinel":
        service, _, db = db.partition("/")
        if not service:
            raise BadUrl("A Sentinel URL ends with the primary's name: redis+sentinel://HOST,HOST/NAME.")
    username, _, password = user.partition(":")
    return RedisUrl(
        kind,
        seeds,
        unquote(service),
        _database(options.get("db", db), kind),
        _tls(options) if secure else None,
        _login(unquote(username), unquote(password)),
        _login(*(options.get(name, "") for name in SENTINEL_OPTIONS)),
    )


def _socket(hosts: str, path: str) -> Address:
    if hosts or not path:
        raise BadUrl("A socket's URL has three slashes and its full path: unix:///run/redis.sock.")
    return Address(unquote(path), None)


def _seeds(hosts: str, kind: Kind) -> tuple[Address, ...]:
    seeds = []
    for host in hosts.split(","):
        found = _HOST.fullmatch(host)
        if found is None or not 0 < int(found[3] or 1) < 65536:
            raise BadUrl(f"Each server in a Redis URL is HOST or HOST:PORT. {_ENCODE}")
        seeds.append(Address(found[1] or found[2], int(found[3] or (26379 if kind == "sentinel" else 6379))))
    if kind == "standalone" and len(seeds) > 1:
        raise BadUrl("Only redis+sentinel:// and redis+cluster:// URLs name several servers.")
    return tuple(seeds)


def _options(query: str, kind: Kind, secure: bool) -> dict[str, str]:
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    if not secure and options.keys() & TLS_OPTIONS:
        raise BadUrl("TLS options need a Redis URL that starts with rediss.")
    known = ("db", *(TLS_OPTIONS if secure else ()), *(SENTINEL_OPTIONS if kind == "sentinel" else ()))
    if options.keys() - known:
        raise BadUrl(f"The Redis URL has an unknown option. It may have: {', '.join(known)}.")
    return options


def _database(number: str, kind: Kind) -> int:
    if not re.fullmatch(r"[0-9]{0,9}", number):
        raise BadUrl(f"The database in a Redis URL is a number. {_ENCODE}")
    if kind == "cluster" and int(number or 0):
        raise BadUrl("On Redis Cluster, only database 0 can be used.")
    return int(number or 0)


def _login(username: str, password: str) -> dict[str, str]:
    return {name: value for name, value in (("username", username), ("password", password)) if value}


def _tls(options: dict[str, str]) -> dict[str, Any]:
    tls: dict[str, Any] = {name: options[name] for name in TLS_OPTIONS if options.get(name)}
    check_hostname = tls.get("ssl_check_hostname", "true").lower()
    if check_hostname not in ("true", "false"):
        raise BadUrl("The option ssl_check_hostname is true or false.")
    if tls.get("ssl_cert_reqs", "required") not in ("required", "none"):
        raise BadUrl("The option ssl_cert_reqs is required or none.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if "ssl_ca_certs" in tls:
            context.load_verify_locations(tls["ssl_ca_certs"])
    except OSError:
        raise BadUrl("The option ssl_ca_certs names no readable file of PEM certificates.") from None
    try:
        if tls.keys() & {"ssl_certfile", "ssl_keyfile"}:
            context.load_cert_chain(tls.get("ssl_certfile", ""), tls.get("ssl_keyfile"), password="")
    except OSError:
        raise BadUrl(
            "ssl_certfile and ssl_keyfile name no PEM certificate with its unencrypted key."
        ) from None
    return tls | {"ssl_check_hostname": check_hostname == "true"}
