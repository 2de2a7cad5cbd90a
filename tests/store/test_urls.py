"""Reading the URL of Redis."""

import traceback

import pytest

from facedown.store.servers import connect
from facedown.store.urls import parse_url
from tests.support.redis_servers import Certificates


@pytest.mark.parametrize(
    ("url", "kind", "seeds", "service", "db"),
    [
        ("redis://cache", "standalone", [("cache", 6379)], "", 0),
        ("REDIS://[::1]:7000/3", "standalone", [("::1", 7000)], "", 3),
        ("unix:///run/my%20redis.sock?db=2", "standalone", [("/run/my redis.sock", None)], "", 2),
        ("redis+sentinel://a,b.net:5000/main", "sentinel", [("a", 26379), ("b.net", 5000)], "main", 0),
        ("rediss+sentinel://a/main/4", "sentinel", [("a", 26379)], "main", 4),
        ("redis+cluster://a:7000,10.0.0.2/", "cluster", [("a", 7000), ("10.0.0.2", 6379)], "", 0),
    ],
)
def test_a_url_names_its_servers(url, kind, seeds, service, db):
    read = parse_url(url)

    assert (read.kind, list(read.seeds), read.service, read.db) == (kind, seeds, service, db)
    assert (read.tls is not None) == url.startswith("rediss")


def test_sentinels_have_a_login_of_their_own_and_neither_is_printed():
    read = parse_url("redis+sentinel://ann:s3%2Fc@r,et@a/main?sentinel_username=bo&sentinel_password=s3+x%26")

    assert read.login == {"username": "ann", "password": "s3/c@r,et"}
    assert read.sentinel_login == {"username": "bo", "password": "s3+x&"}
    assert "s3" not in repr(read)


BAD = {
    "": "starts with one of",
    ":hunter2@localhost:6379": "starts with one of",
    "http://:hunter2@a": "starts with one of",
    "redis://:hunter2@": "HOST or HOST:PORT",
    "redis://:hunter2@a:70000": "HOST or HOST:PORT",
    "redis://:hunter2@a..b": "HOST or HOST:PORT",
    "redis://ann:hunter2/x@a": "%2F",
    "redis://ann:12/hunter2@a": "%2F",
    "redis://ann:12?hunter2@a": "unknown option",
    "redis://ann:hunter2#x@a": "%23",
    "redis://:hunter2@a,b": "several servers",
    "redis://:hunter2@a?retry_on_timeout=true": "unknown option",
    "redis://:hunter2@a?ssl_ca_certs=ca.pem": "starts with rediss",
    "rediss://:hunter2@a?ssl_ca_certs=/no/such.pem": "no readable file",
    "rediss://:hunter2@a?ssl_keyfile=/no/such.pem": "no PEM certificate",
    "rediss://:hunter2@a?ssl_check_hostname=maybe": "true or false",
    "rediss://:hunter2@a?ssl_cert_reqs=some": "required or none",
    "unix://:hunter2@redis.sock": "three slashes",
    "redis+sentinel://:hunter2@a,b": "primary's name",
    "redis+cluster://:hunter2@a,": "HOST or HOST:PORT",
    "redis+cluster://:hunter2@a/1": "only database 0",
}


@pytest.mark.parametrize("url", BAD)
def test_a_bad_url_gets_a_sentence_without_its_password(url):
    with pytest.raises(ValueError, match=BAD[url]) as caught:
        parse_url(url)

    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


async def test_a_key_must_belong_to_its_certificate(tmp_path):
    one, other = Certificates(tmp_path / "one"), Certificates(tmp_path / "other")

    with pytest.raises(ValueError, match="with its unencrypted key"):
        await connect(f"rediss://127.0.0.1?ssl_certfile={one.cert}&ssl_keyfile={other.key}")


def test_the_worker_command_refuses_a_bad_url_in_one_line(processes):
    done = processes.run("worker", "--redis", "redis://:hunter2@127.0.0.1:port")

    assert done.returncode == 2 and "HOST:PORT" in done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr
