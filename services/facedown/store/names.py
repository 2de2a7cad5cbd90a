"""The names of Redis keys. A shard is a hash tag, so all that one append touches is in one Cluster slot."""

import re
import zlib
from functools import lru_cache

SHARDS = tuple(f"{number:02}" for number in range(64))  # part of the stored format
HOST = "host"  # the hash tag of what belongs to no stream

is_stream_id = re.compile(r"[a-z2-7]{24}(-[0-9a-f]{12})?").fullmatch


@lru_cache(4096)
def shard_of(stream_id: str) -> str:
    """Only the id's part before any hyphen counts, so that "ID-more" is in the shard of "ID"."""
    return SHARDS[zlib.crc32(stream_id.partition("-")[0].encode()) % len(SHARDS)]


def key(tag: str, name: str) -> str:
    return f"fd:{{{tag}}}:{name}"


def stream_key(stream_id: str, part: str) -> str:
    """The key of one part of what is stored for a stream, such as its "log"."""
    return key(shard_of(stream_id), f"{part}:{stream_id}")


def index_key(shard: str, index: str) -> str:
    """The key of a sorted set of ids. Every shard has its own."""
    return key(shard, index)


def channel(worker: str) -> str:
    return f"fd:worker:{worker}"
