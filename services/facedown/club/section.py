"""Results in a backup, and their indexes and ratings in a rebuild."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from pydantic import BaseModel, PositiveInt

from facedown.club.ratings.rater import REFOLDS, Rater
from facedown.club.results.entries import Numbered, Result, decode
from facedown.club.results.stream import INDEXED, TO_RATE, Results, stream_of, void_score
from facedown.records.json_lines import Unreadable
from facedown.records.record import entry_line
from facedown.store.backup_file import Backup, BackupWriter
from facedown.store.node import Command, unavailable
from facedown.store.rebuild import clear_damaged
from facedown.store.sections import Section, Tally
from facedown.store.servers import Servers
from facedown.store.streams import PAGE
from facedown.table.entries import Entry
from facedown.table.refusals import BrokenLog, Refusal

PART = 20_000  # entries in one file of a backup, which is read into memory whole

# Lets results be added again, if the indexes have reached the stream's end.
_MARK_INDEXED = """#!lua
if redis.call('XRANGE', KEYS[1], (ARGV[2] + 1) .. '-0', '+', 'COUNT', 1)[1] then return 0 end
redis.call('HSET', KEYS[2], ARGV[1], ARGV[2])
return 1
"""


class Length(BaseModel):
    """results/ID.json in a backup. The entries are in ID.jsonl, and then in ID.2.jsonl and so on."""

    entries: PositiveInt


class ResultSection(Section):
    """It leaves a backup's version as it is: version 1.0 passes over results, and can restore the rest."""

    def __init__(self, servers: Servers) -> None:
        self._results, self._rater = Results(servers), Rater(servers)
        super().__init__("results", self._results)

    async def back_up(self, stream_id: str, backup: BackupWriter, tally: Tally) -> None:
        """A damaged stream is copied up to its damage, and named as broken."""
        header = json.dumps({"format": "facedown-stream", "version": 1, "id": stream_id}) + "\n"
        lines, count = [header], 0
        try:
            async for entry in self._results.entries(stream_id):
                _check(entry, count + 1)
                if len(lines) > PART:
                    backup.writestr(f"{self.name}/{_part_name(stream_id, count)}.jsonl", "".join(lines))
                    lines = [header]
                lines.append(entry_line(entry))
                count += 1
        except BrokenLog as fault:
            tally.broken[self.name, stream_id] = fault
        if not count:
            raise BrokenLog(1, "It is missing.")
        backup.writestr(f"{self.name}/{_part_name(stream_id, count)}.jsonl", "".join(lines))
        backup.writestr(f"{self.name}/{stream_id}.json", Length(entries=count).model_dump_json())

    def check(self, stream_id: str, backup: Backup) -> None:
        seq, file = 0, f"{self.name}/{stream_id}.jsonl"
        try:
            for seq, entry in enumerate(chain.from_iterable(self._parts(stream_id, backup)), 1):
                if stream_of(_check(entry, seq).item.game) != stream_id:
                    raise BrokenLog(seq, "It is of another game.")
        except (BrokenLog, Refusal) as fault:
            why = fault.why if isinstance(fault, BrokenLog) else fault.message
            raise Unreadable(f"Its {file} is damaged at entry {seq}. {why}") from None
        if seq != self._length(stream_id, backup):
            raise Unreadable(f"Its {file} is damaged: it ends at entry {seq}.")

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        await self._results.put(stream_id, chain.from_iterable(self._parts(stream_id, backup)))

    async def rebuild(self, tally: Tally) -> None:
        """Counts the games that have "ratings"."""
        await clear_damaged(self._results.servers, [TO_RATE, REFOLDS])
        for stream_id in await self._results.ids():
            try:
                tally.counts["ratings"] += await self.rebuild_one(stream_id)
            except BrokenLog as fault:
                tally.broken[self.name, stream_id] = fault

    async def rebuild_one(self, stream_id: str) -> bool:
        """Whether its game has any ratings."""
        await self._reindex(stream_id)
        if not await self._rater.refold(stream_id):
            raise unavailable("it lost results while they were folded")
        return await self._results.run(stream_id, ("EXISTS", self._results.key(stream_id, "ratings"))) == [1]

    def _length(self, stream_id: str, backup: Backup) -> int:
        return backup.parsed(f"{self.name}/{stream_id}.json", Length).entries

    def _parts(self, stream_id: str, backup: Backup) -> Iterator[list[Entry]]:
        for first in range(1, self._length(stream_id, backup) + 1, PART):
            yield backup.entries(self.name, _part_name(stream_id, first))

    async def _reindex(self, stream_id: str) -> None:
        results, seq = self._results, 0
        log, tables, voids = (results.key(stream_id, part) for part in ("log", "requests", "voids"))
        await self._clear_damaged(stream_id, {tables: b"hash", voids: b"zset"})
        while True:
            page = await results.page(stream_id, seq)
            commands: list[Command] = []
            of_players = defaultdict[str, list[int]](list)
            for seq, _, item in page:
                if isinstance(item, Result):
                    commands.append(("HSET", tables, item.table, seq))
                    for player_id in item.players:
                        of_players[results.player_key(stream_id, player_id)] += seq, seq
                else:
                    commands.append(("ZADD", voids, "GT", void_score(seq, item), item.table))
            await self._clear_damaged(stream_id, dict.fromkeys(of_players, b"zset"))
            commands += (("ZADD", key, *seqs) for key, seqs in of_players.items())
            marking = ("EVAL", _MARK_INDEXED, 2, log, tables, INDEXED, seq)
            if (await results.run(stream_id, *commands, marking))[-1] and len(page) < PAGE:
                return

    async def _clear_damaged(self, stream_id: str, kinds: dict[str, bytes]) -> None:
        found = await self._results.run(stream_id, *(("TYPE", key) for key in kinds)) if kinds else []
        if damaged := [
            key for key, kind in zip(kinds, found, strict=True) if kind not in (kinds[key], b"none")
        ]:
            await self._results.run(stream_id, ("DEL", *damaged))


def _part_name(stream_id: str, seq: int) -> str:
    number = (seq - 1) // PART + 1
    return stream_id if number == 1 else f"{stream_id}.{number}"


def _check(entry: Entry, seq: int) -> Numbered:
    if entry.seq != seq:
        raise BrokenLog(seq, "It is missing.")
    return decode(entry)
