"""Compares what players saw with what the logs hold. It shares no code with the service."""

import gzip
import hashlib
import hmac
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

ERASED = object()  # a chat line whose words are gone; `check_players` says whether they may be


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
    disputes: list = field(default_factory=list)
    signs: bool = False
    is_erased: bool = False  # with its player


@dataclass
class Life:
    """What one player was told."""

    events: list[str]  # the type of the event that each of its calls made
    new_tokens: int = 0  # how often its seat's token was seen to be replaced
    is_deleted: bool = False


class Logged(NamedTuple):
    hash: str
    data: bytes
    text: bytes = b""  # what is kept beside a player's event: a salt in hex, a space and the words

    @property
    def event(self):
        return json.loads(self.data)


def read_logs(primaries, kind="log"):
    """Straight from Redis: for each stream of this kind, its entries by number."""
    logs = {
        key.decode().rpartition(":")[2]: _read_log(primary, key, key.replace(b"log:", b"texts:"))
        for primary in primaries
        for key in primary("KEYS", f"fd:*:{kind}:*")
    }
    return {table: log for table, log in logs.items() if log}  # one may be dropped while it is read


def _read_log(primary, log_key, texts_key):
    entries = {int(each.split(b"-")[0]): fields for each, fields in primary("XRANGE", log_key, "-", "+")}
    texts = primary("HMGET", texts_key, *entries) if entries else []
    if not primary("EXISTS", log_key):
        return {}
    return {
        seq: Logged(fields[1].decode(), fields[3], text or b"")
        for (seq, fields), text in zip(entries.items(), texts, strict=True)
    }


def read_archive(folder):
    """The same, from the archive's files."""
    logs = {}
    for file in folder.glob("*/*.jsonl.gz"):
        header, *lines = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
        logs[header["table"]] = {line["seq"]: _archived(line) for line in lines}
    return logs


def _archived(line):
    text = f"{line['salt']} {line['text']}" if "text" in line else ""
    return Logged(line["hash"], line["event"].encode(), text.encode())


def check(diaries, logs):
    """Every broken promise, as its name and a sentence. `diaries` has a list for each table."""
    for table in logs.keys() - diaries.keys():
        yield "applied twice", f"{table}: nobody was told of this table"
    for table, seats in diaries.items():
        log = logs.get(table, {})
        found = [*_check_log(log), *(each for diary in seats for each in _check_seat(diary, log))]
        yield from ((promise, f"{table}: {how}") for promise, how in found)


def check_players(lives, streams, logs):
    """As `check`, for the players' own streams, and for their tokens and texts at tables."""
    for player in streams.keys() - lives.keys():
        yield "applied twice", f"{player}: nobody was told of this player"
    for player, life in lives.items():
        stored = [entry.event["action"]["type"] for entry in streams.get(player, {}).values()]
        expected = ["erasing", "erased"] if life.is_deleted else life.events
        if [each for each in stored if each != "rotated"] != expected:
            yield "player's events", f"{player}: its stream has {stored}, not {expected}"
        for table, log in logs.items():
            found = _check_player_at_table(player, life, log)
            yield from ((promise, f"{table}: {player} {how}") for promise, how in found)


def _check_player_at_table(player, life, log):
    own = [entry.event for entry in log.values() if entry.event["action"].get("player_id") == player]
    if not own:
        return
    generation, sign_outs = own[-1]["action"].get("generation", 0), life.events.count("signed_out")
    if generation < max(life.new_tokens, sign_outs - 1):  # the table may end before the last one reaches it
        yield "old token", f"was left with the token of generation {generation}"
    for seq, entry in log.items():
        text_hash = entry.event["action"].get("text_hash")
        if not text_hash or entry.event["seat"] != own[0]["seat"]:
            continue
        if life.is_deleted and entry.text:
            yield "not erased", f"still has its text in event {seq}"
        if not life.is_deleted and _text_hash(entry.text) != text_hash:
            yield "text lost", f"lacks its text in event {seq}"


def _text_hash(text):
    salt, _, words = text.partition(b" ")
    return hashlib.sha256(b"facedown text\0" + bytes.fromhex(salt.decode()) + words).hexdigest()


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
    actions = {seq: words for seq, entry in log.items() if (words := _words(entry, diary.seat))}
    for seq, head, words in diary.acknowledged:
        if actions.get(seq) not in (words, ERASED) or log[seq].hash != head:
            yield "lost", f"{diary.seat} was told that {words!r} is event {seq}"
    for seq in actions.keys() - {each.seq for each in diary.acknowledged}:
        yield "unacknowledged", f"{diary.seat} was never told that it caused event {seq}"
    for seq in actions:
        action = log[seq].event["action"]
        if diary.signs and action["type"] == "moved" and "signature" not in action:
            yield "unsigned", f"the move of {diary.seat} in event {seq} has no signature"
    for seq, head in diary.shown:
        if seq not in log or log[seq].hash != head:
            yield "not in the log", f"{diary.seat} was shown another event {seq}"
    if [seq for seq, _ in diary.shown] != list(log):
        yield "gap", f"{diary.seat} was not shown each event once and in order"


def _words(entry, seat):
    event = entry.event
    if (event["cause"], event.get("seat")) != ("player", seat):
        return None
    if event["action"]["type"] == "chatted" and "text_hash" in event["action"]:
        return entry.text.partition(b" ")[2].decode() or ERASED
    return event["action"].get("move") or event["action"].get("text")
