"""The tables' logs: streams of the store, which are read from the archive once Redis has dropped them."""

from collections.abc import Collection, Mapping
from typing import ClassVar, Literal, TypeAlias

from facedown.archive.files import Archive
from facedown.store import queues
from facedown.store.names import index_key, shard_of
from facedown.store.node import unavailable
from facedown.store.servers import Servers
from facedown.store.streams import PAGE, PARTS, Streams
from facedown.table import fold
from facedown.table.events import Entry, decode, has_text_hash
from facedown.table.refusals import BrokenLog
from facedown.table.state import LISTED, Table
from facedown.table_store.expiry import EXPIRED, record_expired
from facedown.table_store.refused import (
    REFUSED,
    SEATS,
    Refused,
    all_refused,
    erase_refused,
    refusals_key,
    refused_json,
    without_players,
)

# An ended table goes from "audits" to "failed", or through "passed" and "archived" to "dropped".
Stage: TypeAlias = Literal["audits", "failed", "passed", "archived", "dropped"]

HALTED_PAUSE = 60_000  # ms until a halted table's clock is tried again
UNSERVED_AFTER = 10_000  # ms past a deadline, by when any worker with the table's game would have acted
ERASURE_NOTED = 86400  # seconds; far longer than any job takes to write a record that it has read

# Moves a score to ARGV[3], if it is still below ARGV[2].
_PUT_OFF = """#!lua flags=allow-oom
local due = redis.call('ZSCORE', KEYS[1], ARGV[1])
if due and tonumber(due) < tonumber(ARGV[2]) then redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1]) end
return 0
"""


class TableLog(Streams[Table]):
    prefix = ""
    indexes = ("audits", "deadlines", *LISTED.values(), "live", "failed", "halted")
    done_in: ClassVar = {"audits": ("passed", "archived")}

    def __init__(self, servers: Servers, archive: Archive | None = None) -> None:
        super().__init__(servers)
        self.archive = archive

    def fold(self, state: Table | None, entry: Entry) -> Table:
        table = state or fold.table_of(entry)
        fold.read(table, entry)
        return table

    def request_key_of(self, entry: Entry) -> str:
        return (decode(entry).request or "").partition(".")[0]

    def scores(self, state: Table | None) -> Mapping[str, int | None]:
        scores: dict[str, int | None] = dict.fromkeys(self.indexes)
        if state:
            scores.update(state.indexes().items())
            if not state.over:  # if it failed an audit, its end was lost, and that alarm must stay
                del scores["failed"]
        return scores

    def has_text(self, entry: Entry) -> bool:
        return has_text_hash(entry)

    async def read(self, stream_id: str, first: int, count: int = PAGE) -> list[Entry]:
        entries = await super().read(stream_id, first, count)
        # A log can be dropped between the reading of its events and of their texts.
        is_whole = entries and all(entry.text for entry in entries if has_text_hash(entry))
        if not is_whole and await self._is_in_archive(stream_id):
            return (await self._archived(stream_id))[first - 1 : first - 1 + count]
        return entries

    async def find(self, stream_id: str, request_key: str) -> Entry | None:
        entry = await super().find(stream_id, request_key)
        if entry is None and await self._is_in_archive(stream_id):
            likely = (each for each in await self._archived(stream_id) if request_key.encode() in each.data)
            return next((each for each in likely if self.request_key_of(each) == request_key), None)
        return entry

    async def erase_texts(self, stream_id: str, seqs: Collection[int]) -> None:
        """In Redis and in the archive. Safe to do again."""
        noted = self.key(stream_id, "erased")
        await self.servers.run(shard_of(stream_id), ("SADD", noted, *seqs), ("EXPIRE", noted, ERASURE_NOTED))
        await super().erase_texts(stream_id, seqs)
        await self.repeat_erasures(stream_id)

    async def erase_refused(self, table_id: str, player_id: str) -> None:
        """A player's refused moves, which may hold any text. In Redis and in the archive."""
        noted = self.key(table_id, "erased-players")
        await self.servers.run(
            shard_of(table_id), ("SADD", noted, player_id), ("EXPIRE", noted, ERASURE_NOTED)
        )
        await erase_refused(self.servers, table_id, player_id)
        await self.repeat_erasures_of_refused(table_id)

    async def repeat_erasures_of_refused(self, table_id: str) -> None:
        """As `repeat_erasures`, for the file of refused moves."""
        while self.archive:
            command = ("SMEMBERS", self.key(table_id, "erased-players"))
            [noted] = await self.servers.run(shard_of(table_id), command)
            found = REFUSED.validate_json(await self.archive.refused(table_id)) if noted else {}
            if (kept := without_players(found, {each.decode() for each in noted})) == found:
                return
            await self.archive.put_refused(table_id, refused_json(kept))

    async def erased_within(self, table_id: str, seconds: float) -> bool:
        [left] = await self.servers.run(
            shard_of(table_id), ("TTL", self.key(table_id, "erased")), confirm=False
        )
        return bool(left >= 0 and ERASURE_NOTED - left <= seconds + 1) or seconds > ERASURE_NOTED

    async def repeat_erasures(self, table_id: str) -> None:
        """Call after writing to the archive: what was written may have been read before an erasure."""
        while self.archive:
            [noted] = await self.servers.run(shard_of(table_id), ("SMEMBERS", self.key(table_id, "erased")))
            if not noted or not await self.archive.erase_texts(table_id, set(map(int, noted))):
                return

    async def life_of(self, table_id: str) -> Literal["unmade", "live", "ended"]:
        """Without folding it."""
        shard = shard_of(table_id)
        exists, live, dropped = await self.servers.run(
            shard,
            ("EXISTS", self.key(table_id, "log")),
            *(("ZSCORE", index_key(shard, index), table_id) for index in ("live", "dropped")),
            confirm=False,
        )
        return "live" if live is not None else "ended" if exists or dropped is not None else "unmade"

    async def readable_entries(self, table_id: str) -> tuple[list[Entry], bool]:
        """The log as far as it can be read, and whether that is all of it."""
        entries = []
        try:
            async for entry in self.entries(table_id):
                entries.append(entry)
        except BrokenLog:
            return entries, False
        return entries, True

    async def refused(self, table_id: str) -> Refused:
        """Each seat's refused moves, oldest first. Some may come after its log was dropped."""
        refused = await all_refused(self.servers, table_id)
        if self.archive and await self.place_of(table_id) == "archive":
            for seat, earlier in REFUSED.validate_json(await self.archive.refused(table_id)).items():
                refused[seat] = earlier + [move for move in refused.get(seat, []) if move not in earlier]
        return refused

    async def is_at(self, table_id: str, stage: Stage | Literal["expiring"], confirm: bool = False) -> bool:
        shard = shard_of(table_id)
        [score] = await self.servers.run(
            shard, ("ZSCORE", index_key(shard, stage), table_id), confirm=confirm
        )
        return score is not None

    async def place_of(self, table_id: str) -> Literal["redis", "archive", "expired"]:
        """Where its log is, if it has ever had one."""
        shard = shard_of(table_id)
        [score] = await self.servers.run(
            shard, ("ZSCORE", index_key(shard, "dropped"), table_id), confirm=False
        )
        return "redis" if score is None else "archive" if float(score) < EXPIRED else "expired"

    def keys_of(self, table_id: str) -> list[str]:
        return [
            *(self.key(table_id, part) for part in PARTS),
            *(refusals_key(table_id, seat) for seat in SEATS),
        ]

    async def move_on(self, table_id: str, old: Stage, new: Stage) -> bool:
        """False if another job has done it. Moving to "dropped" deletes the table's keys."""
        keys = self.keys_of(table_id) if new == "dropped" else ()
        return await queues.move_on(self.servers, table_id, old, new, keys)

    async def mark_dropped(self, table_id: str) -> None:
        """For a table that is in the archive, and was never in this Redis."""
        shard, now = shard_of(table_id), self.clock(table_id).now()
        await self.servers.run(shard, ("ZADD", index_key(shard, "dropped"), "NX", now, table_id))

    async def mark_halted(self, table_id: str) -> None:
        """List the table as halted, and put its deadline off so that it does not crowd out the others."""
        shard, now = shard_of(table_id), self.clock(table_id).now()
        await self.servers.run(
            shard,
            ("ZADD", index_key(shard, "halted"), "NX", now, table_id),
            ("ZADD", index_key(shard, "deadlines"), "XX", now + HALTED_PAUSE, table_id),
            confirm=False,
        )

    async def put_off_if_unserved(self, table_id: str) -> None:
        """For a worker without the table's game. If none has it, the table must not crowd out the rest."""
        shard, now = shard_of(table_id), self.clock(table_id).now()
        key, times = index_key(shard, "deadlines"), (now - UNSERVED_AFTER, now + HALTED_PAUSE)
        await self.servers.run(shard, ("EVAL", _PUT_OFF, 1, key, table_id, *times), confirm=False)

    async def _is_in_archive(self, table_id: str) -> bool:
        if (place := await self.place_of(table_id)) == "expired":
            raise record_expired()
        return place == "archive"

    async def _archived(self, table_id: str) -> list[Entry]:
        if self.archive is None:
            raise unavailable("the table is in an archive, and none is set")
        return await self.archive.entries(table_id)
