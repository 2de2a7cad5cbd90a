"""The lies that every client must catch. The Python client's tests and the page's both read this list.

A test first plays this game with an honest host, and keeps the updates that p3 was sent:

1. A table of Cockroach Poker opens with three seats. p1 joins with `P1_JOIN`, and p2 with nothing but a name.
2. The client takes p3 as a player: with entropy and a key, and allowing a missing reveal.
3. The client reveals, and p1 reveals `P1_ENTROPY`. The game starts, and the owner closes the table.

Then the client, with its ticket and no receipt, is shown `lie.told(updates)`. For one of `LIES`, it must say
that the host has failed a check. For one of `WARNINGS`, which an honest host can bring about too, it must
tell its player and go on. Shown the updates as they were, it must do neither.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from facedown.v1.cockroach_pb2 import RANK_JOKER
from facedown.v1.table_pb2 import PRESENCE_FREE, Update


def key_from(seed):
    return Ed25519PrivateKey.from_private_bytes(seed * 32).public_key().public_bytes_raw()


P1_ENTROPY = b"1" * 32
P1_JOIN = {"name": "Bob", "entropy_hash": sha256(P1_ENTROPY).digest(), "public_key": key_from(b"1")}

OTHER_BYTES, OTHER_KEY, SMALL_ORDER_KEY = b"x" * 32, key_from(b"x"), bytes([1]) + bytes(31)
OTHER_HASH = sha256(OTHER_BYTES).digest()


@dataclass(frozen=True)
class Lie:
    name: str
    reason: str  # of the Python client's error, or the kind of its remark
    alter: Callable[[list[Update]], object]

    def told(self, honest):
        updates = copy.deepcopy(honest)
        self.alter(updates)
        assert updates != honest, "the game gives this lie nothing to alter"
        return updates


def always(update):
    return True


def dealt(update):
    return update.HasField("view")


def over(update):
    return update.over


def shows(seat, since, **fields):
    """Alters a taken seat in each update for which `since` holds."""

    def alter(updates):
        for update in filter(since, updates):
            for player in update.table.players:
                if player.seat == seat and player.presence != PRESENCE_FREE:
                    for name, value in fields.items():
                        setattr(player, name, value)

    return alter


def both(*alterations):
    return lambda updates: [alter(updates) for alter in alterations]


def last_table(field):
    return lambda updates: setattr(updates[-1].table, field, OTHER_BYTES)


def last_update(field, value):
    return lambda updates: setattr(updates[-1], field, value)


def another_card(updates):
    for update in filter(dealt, updates):
        update.view.cockroach.hand[-1] = RANK_JOKER


def announce_new_key(updates):
    updates[-1].happenings.add(kind="rekeyed", seat="p3", text="p3 signs its moves with a new key.")


LIES = [
    Lie("another secret", "WRONG_SECRET", last_table("secret")),
    Lie("another commitment", "COMMITMENT_CHANGED", last_table("commitment")),
    Lie("another host key", "KEY_CHANGED", last_table("host_key")),
    Lie("a forged signature", "BAD_SIGNATURE", last_update("signature", bytes(64))),
    Lie("no signature", "BAD_SIGNATURE", last_update("signature", b"")),
    Lie("another last hash", "BAD_SIGNATURE", last_update("hash", OTHER_BYTES)),
    Lie("an event skipped", "HISTORY_LOST", lambda updates: updates.pop(1)),
    Lie("an event repeated", "HISTORY_LOST", lambda updates: updates.insert(1, updates[1])),
    Lie("another card", "WRONG_DEAL", another_card),
    Lie("own entropy swapped", "ENTROPY_IGNORED", shows("p3", dealt, entropy=OTHER_BYTES)),
    Lie("own entropy swapped at the end", "ENTROPY_IGNORED", shows("p3", over, entropy=OTHER_BYTES)),
    Lie(
        "own entropy swapped with its hash",
        "ENTROPY_IGNORED",
        both(shows("p3", always, entropy_hash=OTHER_HASH), shows("p3", dealt, entropy=OTHER_BYTES)),
    ),
    Lie("own entropy dropped in silence", "ENTROPY_IGNORED", shows("p3", dealt, entropy=b"")),
    Lie(
        "own entropy taken and then left out",
        "ENTROPY_IGNORED",
        both(
            shows("p1", always, allow_missing_reveal=True),
            shows("p3", dealt, entropy=b"", entropy_left_out=True),
        ),
    ),
    Lie("a rival's entropy swapped", "ENTROPY_CHANGED", shows("p1", dealt, entropy=OTHER_BYTES)),
    Lie(
        "a rival's entropy swapped with its hash",
        "ENTROPY_CHANGED",
        shows("p1", dealt, entropy=OTHER_BYTES, entropy_hash=OTHER_HASH),
    ),
    Lie("entropy from a seat that sent no hash", "ENTROPY_CHANGED", shows("p2", dealt, entropy=OTHER_BYTES)),
    Lie(
        "a reveal dropped where that is not allowed",
        "ENTROPY_CHANGED",
        shows("p1", dealt, entropy=b"", entropy_left_out=True),
    ),
    Lie("own key swapped at the join", "SEAT_KEY_CHANGED", shows("p3", always, public_key=OTHER_KEY)),
    Lie("own key dropped at the join", "SEAT_KEY_CHANGED", shows("p3", always, public_key=b"")),
    Lie("own key swapped in silence", "SEAT_KEY_CHANGED", shows("p3", dealt, public_key=OTHER_KEY)),
    Lie("a rival's key swapped in silence", "SEAT_KEY_CHANGED", shows("p1", dealt, public_key=OTHER_KEY)),
    Lie("a key under which anyone can sign", "WEAK_KEY", shows("p1", always, public_key=SMALL_ORDER_KEY)),
]

WARNINGS = [
    Lie(
        "own key replaced in public",
        "rekeyed",
        both(shows("p3", over, public_key=OTHER_KEY), announce_new_key),
    ),
]
