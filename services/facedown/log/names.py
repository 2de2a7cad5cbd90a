"""The names of Redis keys. A shard is a hash tag, so all that one append touches is in one Cluster slot."""

import re
import zlib
from typing import Literal, TypeAlias

from facedown.table.state import Index

SHARDS = tuple(f"{number:02}" for number in range(64))  # part of the stored format
HOST = "host"  # the tag of what belongs to no table

Part: TypeAlias = Literal[
    "log", "requests", "followers", "checkpoint", "refusals", "disputes", "reports", "restoring"
]

# An ended table goes from "audits" to "failed", or through "passed" and "archived" to "dropped".
Stage: TypeAlias = Literal["audits", "failed", "passed", "archived", "dropped"]
SortedSet: TypeAlias = Index | Stage | Literal["halted", "disputes", "unreported"]

is_table_id = re.compile(r"[a-z2-7]{24}").fullmatch


def shard_of(table_id: str) -> str:
    return SHARDS[zlib.crc32(table_id.encode()) % len(SHARDS)]


def key(tag: str, name: str) -> str:
    return f"fd:{{{tag}}}:{name}"


def table_key(table_id: str, part: Part) -> str:
    return key(shard_of(table_id), f"{part}:{table_id}")


def index_key(shard: str, index: SortedSet) -> str:
    return key(shard, index)


def channel(worker: str) -> str:
    return f"fd:worker:{worker}"
