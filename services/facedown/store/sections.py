"""One kind of stream as the host's commands see it: to back up, to restore and to rebuild."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from facedown.records.record import entry_line
from facedown.store.backup_file import VERSION, Backup, BackupWriter
from facedown.store.rebuild import rebuild
from facedown.store.streams import Streams
from facedown.table.refusals import BrokenLog


class CannotCopy(Exception):
    """A backup or a restore cannot go on. The message tells the operator why."""


@dataclass
class Tally:
    """What a backup, a restore or a rebuild has gone through."""

    counts: Counter[str] = field(default_factory=Counter)  # by section, or by whatever a section counts
    broken: dict[tuple[str, str], BrokenLog] = field(default_factory=dict)  # by section and id
    passed_over: Counter[str] = field(default_factory=Counter)  # those not folded here, by the reason


class Section:
    """Backs up, restores and rebuilds one kind of stream. A kind with other data extends these methods."""

    def __init__(self, name: str, streams: Streams[Any]) -> None:
        self.name, self.streams = name, streams  # the name is a plural, and its folder in a backup

    async def is_empty(self) -> bool:
        return not await self.streams.ids()

    async def ids(self) -> set[str]:
        return await self.streams.ids()

    async def back_up(self, stream_id: str, backup: BackupWriter, tally: Tally) -> None:
        """Raises BrokenLog, before it has written anything."""
        lines = [entry_line(entry) async for entry in self.streams.entries(stream_id)]
        if not lines:
            raise BrokenLog(1, "It is missing.")
        header = json.dumps({"format": "facedown-stream", "version": 1, "id": stream_id})
        backup.writestr(f"{self.name}/{stream_id}.jsonl", "".join([header, "\n", *lines]))
        backup.version = VERSION

    def check(self, stream_id: str, backup: Backup) -> None:
        """Raises Unreadable if `restore` would."""
        backup.entries(self.name, stream_id)

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        """Safe to do again."""
        await self.streams.put(stream_id, backup.entries(self.name, stream_id))

    async def rebuild(self, tally: Tally) -> None:
        broken = await rebuild(self.streams, lambda _: tally.counts.update([self.name]))
        tally.broken |= {(self.name, stream_id): fault for stream_id, fault in broken.items()}
