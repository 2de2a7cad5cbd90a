"""Limits on what one client may ask. None of them refuses a legal move, a time-out or a game's ending."""

import re
import time
import unicodedata
from collections import Counter
from typing import Literal

from facedown.settings import Settings
from facedown.table import keys
from facedown.table.refusals import Refusal
from facedown.wire.errors import is_retryable
from facedown.worker import metrics
from facedown.worker.credentials import Caller
from facedown.worker.scheduler import Scheduler

LARGEST_MESSAGE = 4 * 1024 * 1024  # bytes
LARGEST_REQUEST = 64 * 1024  # bytes of protobuf, for any RPC but these:
BULKY = ("Play", "ReplayRecord")
LARGEST_BATCH = 5000  # subscriptions, moves and unsubscriptions in one PlayRequest
MOST_IN_A_BATCH = 60 * LARGEST_BATCH  # values, at any depth
MOST_SOCIAL_EVENTS = 5000  # chat lines, leavings and returns at one table
MOST_REKEYS = 1000  # of one seat
SILENT_SECONDS = 10  # that a new connection has for its first words
LONGEST_CLOCK = 7 * 86400  # seconds
SLOWEST_BOT = 60_000  # ms

Rate = Literal[
    "creates",
    "joins",
    "chats",
    "disputes",
    "replays",
    "refusals",
    "guests",
    "sign_ins",
    "player_reads",
    "player_writes",
]
BY_TOKEN = ("chats", "disputes", "player_writes")

# Each repeated message or string in a PlayRequest is field 1, 2 or 4, and so begins with one of these bytes.
_TAGS = bytes(field << 3 | 2 | padding for field in (1, 2, 4) for padding in (0, 0x80))
_BIDI_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_BLANK = r"\s\u115f\u1160\u2800\u3164\uffa0"  # white space, and letters that are drawn as such
_GAP = re.compile(rf"[{_BLANK}][{_BLANK}\u200b-\u200f\u2060-\u2064\ufeff]+")


def one_line(text: str, what: str, longest: int) -> str:
    """A name, note or chat line that is safe to show: no line breaks, escapes, reversed text or gaps."""
    text = text.strip()
    if len(text) > longest:
        raise Refusal("BAD_REQUEST", f"A {what} has at most {longest} characters, not {len(text)}.")
    if any(unicodedata.category(char) in ("Cc", "Zl", "Zp") or char in _BIDI_OVERRIDES for char in text):
        raise Refusal("BAD_REQUEST", f"A {what} is one line of text, with no control characters.")
    return _GAP.sub(" ", text)


async def admit_bulky(rpc: str, request: bytes, scheduler: Scheduler) -> None:
    """For protobuf beyond LARGEST_REQUEST. Returns when it may be parsed, or refuses it unread."""
    if rpc not in BULKY:
        raise Refusal(
            "MALFORMED_MOVE" if rpc == "Act" else "BAD_REQUEST",
            f"A request of {rpc} has at most {LARGEST_REQUEST:,} bytes.",
        )
    await scheduler.pace()
    if rpc == "Play" and len(request) - len(request.translate(None, _TAGS)) > MOST_IN_A_BATCH:
        raise Refusal("BAD_REQUEST", f"The request is too big: it may have {MOST_IN_A_BATCH:,} values.")


def checked_key(key: bytes) -> str | None:
    """A seat's public key as an event holds it."""
    if key and not keys.is_valid(key):
        raise Refusal(
            "BAD_REQUEST", "A public key is the 32 bytes of an Ed25519 key, canonical and of prime order."
        )
    return key.hex() or None


class Quota:
    """How many of something each client holds at once."""

    def __init__(self, what: str, most: int) -> None:
        self._what, self._most = what, most
        self._held: Counter[str] = Counter()

    def take(self, address: str) -> None:
        if self._held[address] >= self._most:
            raise Refusal("LIMIT_REACHED", f"One client may have {self._most} {self._what} open at once.")
        self._held[address] += 1

    def give_back(self, address: str) -> None:
        self._held[address] -= 1
        if not self._held[address]:
            del self._held[address]


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._counts: Counter[tuple[Rate, str]] = Counter()  # of this minute
        self._minute_ends = 0.0
        self.streams = Quota("streams", settings.streams_per_client)
        self.subscriptions = Quota("subscriptions", settings.subscriptions_per_client)

    def count(self, rate: Rate, caller: Caller) -> None:
        """Count one call against a rate, and refuse it if it is one too many. The admin has no rates."""
        if caller.is_admin:
            return
        if (now := time.monotonic()) >= self._minute_ends:
            self._counts, self._minute_ends = Counter(), now + 60
        counted = rate, caller.scope if rate in BY_TOKEN else caller.address
        self._counts[counted] += 1
        if self._counts[counted] > (most := getattr(self._settings, f"{rate}_per_minute")):
            what = rate.replace("_", " ")
            raise Refusal("RATE_LIMITED", f"Too many {what}: at most {most} a minute. Wait a moment.")

    def refused(self, refusal: Refusal, caller: Caller) -> Refusal:
        """What to answer with. A client that is refused too often no longer learns why."""
        if not is_retryable(refusal) and refusal.reason != "RATE_LIMITED":
            try:
                self.count("refusals", caller)
            except Refusal as limited:
                refusal = limited.with_traceback(None)  # which holds this frame, in a cycle
        metrics.REFUSALS.labels(refusal.reason).inc()
        return refusal
