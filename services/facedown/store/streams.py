"""Event streams in Redis, each appended to only at the head that its writer has seen."""

import asyncio
import secrets
from abc import ABC, abstractmethod
from binascii import unhexlify
from collections.abc import AsyncIterator, Awaitable, Collection, Iterable, Mapping
from enum import IntEnum
from typing import Any, ClassVar, Generic, TypeVar

from facedown.store import names
from facedown.store.batches import Batches
from facedown.store.indexes import stored_ids
from facedown.store.names import shard_of, stream_key
from facedown.store.node import Clock, Command
from facedown.store.servers import Servers, is_wrong_type
from facedown.table.entries import Entry, Text
from facedown.table.refusals import BrokenLog, Refusal

State = TypeVar("State")

PAGE = 500  # entries a read
CHECKPOINT_LASTS = 30 * 86400  # seconds
PARTS = ("log", "requests", "followers", "checkpoint", "texts")  # the keys of one stream


class Outcome(IntEnum):
    APPENDED = 0
    CONFLICT = 1  # the head has moved
    REPEATED = 2  # the request is already in the log
    MISTIMED = 3  # the writer's clock is off
    DAMAGED = 4  # a key holds something else


class Streams(ABC, Generic[State]):
    """All streams of one kind. A subclass says how they fold, and which indexes list them.

    Whatever it returns is durable: fsynced as far as Redis is set to, and on the required replicas.
    """

    prefix: ClassVar[str]  # of the name of each of its keys, which keeps the kinds apart
    indexes: ClassVar[tuple[str, ...]] = ()  # the sorted sets that follow from the fold, such as deadlines
    # For an index that queues work, the sorted sets to which a stream goes once that work is done.
    done_in: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def __init__(self, servers: Servers) -> None:
        self.servers = servers
        self.channel = names.channel(secrets.token_hex(8))  # where this process hears of others' appends
        self._batches = Batches(servers, self.channel)
        # Checks of heads come in long batches. They have their own, so that no append waits behind one.
        self._head_batches = Batches(servers, self.channel, confirm=False)

    @abstractmethod
    def fold(self, state: State | None, entry: Entry) -> State:
        """The state after an entry; before the first, there is none. Raises BrokenLog."""

    @abstractmethod
    def request_key_of(self, entry: Entry) -> str:
        """The `request_key` with which the entry was appended."""

    def scores(self, state: State | None) -> Mapping[str, int | None]:
        """The stream's score in each of `indexes`, or None to be out of it. One left out stays as it is."""
        return dict.fromkeys(self.indexes)

    def has_text(self, entry: Entry) -> bool:
        """Whether the entry was appended with a text, which is kept beside the stream and can be erased."""
        return False

    def key(self, stream_id: str, part: str) -> str:
        return stream_key(stream_id, self.prefix + part)

    def clock(self, stream_id: str) -> Clock:
        return self.servers.node(shard_of(stream_id)).clock

    def next_batch(self, stream_id: str) -> Awaitable[None] | None:
        """What to wait for, if anything, so as to prepare an append together with others."""
        return self._batches.next_batch(shard_of(stream_id))

    def append(
        self,
        stream_id: str,
        entry: Entry,
        before: bytes,
        now: int,
        request_key: str,
        scores: Mapping[Any, int | None],
    ) -> Awaitable[int]:
        """This is where an event becomes durable. Gives the value of an Outcome.

        In one atomic step (`append` in functions.lua), and only if the head's hash is `before`, it appends
        the entry with its text, notes its request, and sets the stream's score in each index given. None
        removes a score.
        """
        seq, data, head, signature = entry
        shard = shard_of(stream_id)
        tag = names.key(shard, "")
        own = tag + self.prefix
        keys = [f"{own}log:{stream_id}", f"{own}requests:{stream_id}", f"{own}followers:{stream_id}"]
        for index in scores:
            keys.append(tag + index)
        if text := entry.text:
            keys.append(f"{own}texts:{stream_id}")
        if seq == 1:
            keys.append(own + "dropped")
        stored = (
            str(seq),
            before.hex(),
            head.hex(),
            data,
            signature.hex(),
            request_key,
            _packed(text) if text else "",
        )
        return self._batches.submit("append", shard, keys, stream_id, *stored, now, *scores.values())

    async def read(self, stream_id: str, first: int, count: int = PAGE) -> list[Entry]:
        """Up to `count` entries, from number `first` on."""
        log = self.key(stream_id, "log")
        if first == 1 and count > 1:
            stored = await self._first_page(stream_id, count)
        else:
            stored = await self._batches.submit("read", shard_of(stream_id), (log,), first, count)
        try:
            return await self._with_texts(stream_id, [_entry(*each) for each in stored])
        except (TypeError, ValueError, KeyError):
            raise BrokenLog(first, "The stream holds something other than events.") from None

    async def entries(self, stream_id: str, first: int = 1, page_size: int = PAGE) -> AsyncIterator[Entry]:
        while page := await self.read(stream_id, first, page_size):
            for entry in page:
                yield entry
            if len(page) < page_size:
                return
            first = page[-1].seq + 1

    async def find(self, stream_id: str, request_key: str) -> Entry | None:
        """The entry that a request made."""
        command = ("HGET", self.key(stream_id, "requests"), request_key)
        [seq] = await self.servers.run(shard_of(stream_id), command, confirm=False)
        found = await self.read(stream_id, int(seq), 1) if seq else []
        return found[0] if found else None

    async def ids(self) -> set[str]:
        """Of every stream of this kind that is in Redis. It scans all keys."""
        return await stored_ids(self.servers, self.prefix + "log")

    async def put(self, stream_id: str, entries: Iterable[Entry]) -> None:
        """Write a whole stream, unless there is one. It has another key until it is complete."""
        partial = self.key(stream_id, "restoring")
        commands: list[Command] = [("DEL", partial)]
        for entry in entries:
            signature: Command = ("signature", entry.signature.hex()) if entry.signature else ()
            fields: Command = ("hash", entry.hash.hex(), "event", entry.data, *signature)
            commands.append(("XADD", partial, f"{entry.seq}-0", *fields))
            if entry.text:
                commands.append(("HSET", self.key(stream_id, "texts"), entry.seq, _packed(entry.text)))
            if len(commands) >= PAGE:
                await self.servers.run(shard_of(stream_id), *commands)
                commands.clear()
        commands += ("RENAMENX", partial, self.key(stream_id, "log")), ("DEL", partial)
        await self.servers.run(shard_of(stream_id), *commands)

    async def heads(self, stream_ids: list[str]) -> list[str | None]:
        """The hex of each stream's last hash, or None where Redis did not answer."""
        logs = [(shard_of(each), self.key(each, "log")) for each in stream_ids]
        asked = (self._head_batches.submit("head", shard, (log,)) for shard, log in logs)
        replies = await asyncio.gather(*asked, return_exceptions=True)
        return [reply.decode(errors="replace") if isinstance(reply, bytes) else None for reply in replies]

    async def follow(self, stream_id: str, wanted: bool = True) -> None:
        """Ask for a hint on `channel` whenever another process appends to this stream."""
        await self._batches.submit("follow", shard_of(stream_id), (self.key(stream_id, "followers"),), wanted)

    async def checkpoint(self, stream_id: str) -> bytes | None:
        command = ("GET", self.key(stream_id, "checkpoint"))
        stored: list[bytes | None] = await self.servers.run(shard_of(stream_id), command, confirm=False)
        return stored[0]

    async def keep_checkpoint(self, stream_id: str, checkpoint: bytes) -> None:
        command = ("SET", self.key(stream_id, "checkpoint"), checkpoint, "EX", CHECKPOINT_LASTS)
        await self.servers.run(shard_of(stream_id), command, confirm=False)

    async def erase_texts(self, stream_id: str, seqs: Collection[int]) -> None:
        """Delete the texts of these events, and the checkpoint, which may quote them."""
        texts, checkpoint = self.key(stream_id, "texts"), self.key(stream_id, "checkpoint")
        await self.servers.run(shard_of(stream_id), ("HDEL", texts, *seqs), ("DEL", checkpoint))

    async def _with_texts(self, stream_id: str, entries: list[Entry]) -> list[Entry]:
        if not (seqs := [entry.seq for entry in entries if self.has_text(entry)]):
            return entries
        command: Command = ("HMGET", self.key(stream_id, "texts"), *seqs)
        [stored] = await self.servers.run(shard_of(stream_id), command, confirm=False)
        texts = {seq: _unpacked(each) for seq, each in zip(seqs, stored, strict=True) if each}
        return [entry.with_text(texts[entry.seq]) if entry.seq in texts else entry for entry in entries]

    async def _first_page(self, stream_id: str, count: int) -> Any:
        """Read with a plain XRANGE, since in a batch Lua would copy every entry twice."""
        command = ("XRANGE", self.key(stream_id, "log"), "1-0", "+", "COUNT", count)
        try:
            return (await self.servers.run(shard_of(stream_id), command))[0]
        except Refusal as refusal:
            if is_wrong_type(refusal.__cause__):
                return Outcome.DAMAGED
            raise


def _packed(text: Text) -> str:
    return f"{text.salt.hex()} {text.words}"


def _unpacked(stored: bytes) -> Text:
    salt, _, words = stored.partition(b" ")
    return Text(words.decode(), unhexlify(salt))


def _entry(redis_id: bytes, fields: list[Any]) -> Entry:
    seq = int(redis_id.partition(b"-")[0])
    if len(fields) == 4 and fields[0] == b"hash" and fields[2] == b"event":  # unsigned: a fast path
        return Entry(seq, fields[3], unhexlify(fields[1]))
    stored = dict(zip(fields[::2], fields[1::2], strict=True))
    return Entry(seq, stored[b"event"], unhexlify(stored[b"hash"]), unhexlify(stored.get(b"signature", b"")))
