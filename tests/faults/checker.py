"""Compares what players saw with what the logs hold. It shares no code with the service."""

import hmac
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Acknowledged(NamedTuple):
    seq: int
    hash: str
    words: str  # the move or the chat line


@dataclass
class Diary:
    """What one seat was told."""

    seat: str
    shown: list[tuple[int, str]] = field(default_factory=list)  # each update's number and hash
    acknowledged: list[Acknowledged] = field(default_factory=list)


class Logged(NamedTuple):
    hash: str
    data: bytes

    @property
    def event(self):
        return json.loads(self.data)


def read_logs(primaries):
    """Straight from Redis: for each table, its entries by number."""
    return {
        key.decode().rpartition(":")[2]: {
            int(entry_id.split(b"-")[0]): Logged(fields[1].decode(), fields[3])
            for entry_id, fields in primary("XRANGE", key, "-", "+")
        }
        for primary in primaries
        for key in primary("KEYS", "fd:*:log:*")
    }


def check(diaries, logs):
    """Every broken promise, as its name and a sentence. `diaries` has a list for each table."""
    for table in logs.keys() - diaries.keys():
        yield "applied twice", f"{table}: nobody was told of this table"
    for table, seats in diaries.items():
        log = logs.get(table, {})
        found = [*_check_log(log), *(each for diary in seats for each in _check_seat(diary, log))]
        yield from ((promise, f"{table}: {how}") for promise, how in found)


def _check_log(log):
    events = [entry.event for entry in log.values()]
    if not events or not {"winners", "loser"} & events[-1].get("result", {}).keys():
        yield "unfinished", "the log does not end with the game's result"
    before = bytes(32)
    for place, (seq, entry) in enumerate(log.items(), 1):
        secret = bytes.fromhex(events[0]["action"].get("secret", ""))
        before = hmac.digest(secret, b"chain\0" + before + entry.data, "sha256")
        if seq != place or before.hex() != entry.hash:
            yield "broken chain", f"event {seq} does not follow the one before"
            break
    for request, times in Counter(event["request"] for event in events if "request" in event).items():
        if times > 1:
            yield "applied twice", f"the request {request} is there {times} times"
    for event in events:
        if event["cause"] == "clock" and event["action"]["type"] != "extended":
            yield "timed out", f"event {event['seq']} is the clock's"


def _check_seat(diary, log):
    actions = {seq: words for seq, entry in log.items() if (words := _words(entry.event, diary.seat))}
    for seq, head, words in diary.acknowledged:
        if actions.get(seq) != words or log[seq].hash != head:
            yield "lost", f"{diary.seat} was told that {words!r} is event {seq}"
    for seq in actions.keys() - {each.seq for each in diary.acknowledged}:
        yield "unacknowledged", f"{diary.seat} was never told that it caused event {seq}"
    for seq, head in diary.shown:
        if seq not in log or log[seq].hash != head:
            yield "not in the log", f"{diary.seat} was shown another event {seq}"
    if [seq for seq, _ in diary.shown] != list(log):
        yield "gap", f"{diary.seat} was not shown each event once and in order"


def _words(event, seat):
    if (event["cause"], event.get("seat")) == ("player", seat):
        return event["action"].get("move") or event["action"].get("text")
    return None
