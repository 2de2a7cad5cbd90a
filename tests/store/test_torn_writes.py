"""A crash in the middle of a write to Redis's append-only file."""

import pytest
import redis
from structlog.testing import capture_logs

from facedown.store.private_server import NoServer, private_server, server_program
from facedown.store.torn_writes import cut_torn_write

APPEND = "redis.call('XADD', 'log', ARGV[1], 'event', ARGV[2]) redis.call('HSET', 'requests', ARGV[2], 1)"


def run(folder, appended=()):
    """Starts a server, appends events by number, and stops it. Gives the events that it held."""
    with private_server(folder) as url, redis.Redis.from_url(url, decode_responses=True) as client:
        for seq, event in dict(appended).items():
            client.eval(APPEND, 0, f"{seq}-0", event)
        events = [fields["event"] for _, fields in client.xrange("log")]
        assert set(client.hkeys("requests")) == set(events)
        return events


@pytest.fixture
def written(tmp_path):
    """The file, and its bytes with two events."""
    run(tmp_path, {1: "first", 2: "torn"})
    [file] = tmp_path.glob("appendonlydir/*.incr.aof")
    return file, file.read_bytes()


def test_a_move_acknowledged_after_a_torn_write_outlasts_the_next_restart(tmp_path, written):
    file, two = written
    file.write_bytes(two[: two.rindex(b"requests")])

    assert run(tmp_path, {2: "acknowledged"}) == ["first", "acknowledged"]
    assert run(tmp_path) == ["first", "acknowledged"]


def test_a_write_is_cut_off_whole_wherever_it_was_torn(tmp_path, written):
    (file, two), program = written, server_program()
    begins = two.rindex(b"*1\r\n$5\r\nMULTI")
    for length in range(begins, len(two) + 1):
        file.write_bytes(two[:length])
        cut_torn_write(program, tmp_path)
        assert file.read_bytes() == (two if length == len(two) else two[:begins]), length


def test_damage_before_an_acknowledged_write_stops_the_start_and_nothing_is_cut(tmp_path, written):
    file, two = written
    file.write_bytes(damaged := two.replace(b"$4\r\nXADD", b"?4\r\nXADD", 1))

    with pytest.raises(NoServer, match="check-aof"):
        run(tmp_path)
    assert file.read_bytes() == damaged


def test_the_log_says_how_much_was_cut(tmp_path, written):
    file, two = written
    file.write_bytes(two + b"*1\r\n$5")

    with capture_logs() as lines:
        cut_torn_write(server_program(), tmp_path)

    assert [(line["log_level"], line["bytes"]) for line in lines] == [("warning", 6)]
