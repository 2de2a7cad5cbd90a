"""Copying a whole deployment to a backup, and from one."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import IO, Any

from facedown.store.backup_file import Backup, BackupWriter, Manifest
from facedown.store.host_keys import KEYS
from facedown.store.names import HOST, key
from facedown.store.node import as_dict
from facedown.store.sections import CannotCopy, Section, Tally
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog

RESTORING = key(HOST, "restoring")  # the id of a backup that is not yet all in
AT_ONCE = 32  # streams that are restored together


async def back_up(
    servers: Servers, sections: Sequence[Section], file: IO[bytes], admin_token: str = ""
) -> Tally:
    """Play may go on meanwhile: each stream is copied as it stood at some moment."""
    tally = Tally()
    with BackupWriter(file) as backup:
        for section in sections:
            for stream_id in sorted(await section.ids()):
                try:
                    await section.back_up(stream_id, backup, tally)
                    tally.counts[section.name] += 1
                except BrokenLog as fault:
                    tally.broken[section.name, stream_id] = fault
        [stored] = await servers.run(HOST, ("HGETALL", KEYS))  # last, so that it has every key that was used
        if not stored:
            raise CannotCopy("There is nothing to back up: no worker has ever run on this Redis.")
        keys = {name.decode(): value.decode() for name, value in as_dict(stored).items()}
        sizes: dict[str, Any] = {section.name: tally.counts[section.name] for section in sections}
        now, backup_id = servers.node(HOST).clock.now(), secrets.token_hex(16)
        backup.finish(
            Manifest(
                version=backup.version, id=backup_id, at=now, keys=keys, admin_token=admin_token, **sizes
            )
        )
    return tally


async def restore(servers: Servers, sections: Sequence[Section], backup: Backup) -> Tally:
    """Writes nothing unless all of the backup can be read. Afterwards, rebuild and then `finish_restore`."""
    manifest, tally = backup.manifest, Tally()
    streams = [(section, stream_id) for section in sections for stream_id in backup.ids(section.name)]
    for section, stream_id in streams:
        section.check(stream_id, backup)
    [unfinished] = await servers.run(HOST, ("GET", RESTORING))
    tables_first = sorted(sections, key=lambda section: section.name != "tables")  # they say most to a host
    for section in tables_first if unfinished != manifest.id.encode() else ():
        if not await section.is_empty():
            raise CannotCopy(
                f"This deployment has {section.name} already. A backup goes only into an empty one."
            )
    keys = (part for pair in manifest.keys.items() for part in pair)
    await servers.run(HOST, ("SET", RESTORING, manifest.id), ("HSET", KEYS, *keys))
    pending = iter(streams)

    async def restore_some() -> None:
        for section, stream_id in pending:
            await section.restore(stream_id, backup, tally)
            tally.counts[section.name] += 1

    await asyncio.gather(*(restore_some() for _ in range(AT_ONCE)))
    return tally


async def finish_restore(servers: Servers) -> None:
    await servers.run(HOST, ("DEL", RESTORING))


async def rebuild_all(sections: Sequence[Section]) -> Tally:
    tally = Tally()
    for section in sections:
        await section.rebuild(tally)
    return tally
