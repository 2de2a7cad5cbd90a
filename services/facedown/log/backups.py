"""Copying a whole deployment to a backup, and from one."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import IO

from facedown.log.archive import Clash
from facedown.log.backup_file import Backup, BackupWriter, Manifest, Papers
from facedown.log.disputes import Disputes
from facedown.log.host_keys import KEYS
from facedown.log.names import HOST, key, shard_of, table_key
from facedown.log.node import Command, as_dict
from facedown.log.rebuild import mark_dropped, members, stored_ids
from facedown.log.refused import refusals_key
from facedown.log.servers import Servers
from facedown.log.tables import PAGE, Log
from facedown.table.events import Entry
from facedown.table.refusals import BrokenLog

RESTORING = key(HOST, "restoring")  # the id of a backup that is not yet all in
AT_ONCE = 32  # tables


class CannotCopy(Exception):
    """With a sentence for the host."""


@dataclass
class Copied:
    tables: int = 0
    disputes: int = 0
    left_out: list[str] = field(default_factory=list)  # tables whose logs cannot be read


async def back_up(log: Log, file: IO[bytes], admin_token: str = "") -> Copied:
    """Play may go on meanwhile: each table is copied as it stood at some moment."""
    servers, copied = log.servers, Copied()
    in_redis = await stored_ids(servers, "log")
    dropped = await members(servers, "dropped") - in_redis  # read second, so that a drop hides no table
    if dropped and log.archive is None:
        raise CannotCopy(f"{len(dropped)} of the tables are in an archive. Name it with --archive.")
    dropped |= set(await log.archive.table_ids() if log.archive else ()) - in_redis
    with BackupWriter(file) as backup:
        for table_id in sorted(in_redis | dropped):
            try:
                entries = await _entries(log, table_id, table_id in dropped)
            except BrokenLog:
                entries = []
            if not entries:
                copied.left_out.append(table_id)
                continue
            papers = await _papers(log, table_id, table_id in dropped)
            backup.add_table(table_id, entries, papers)
            copied.tables += 1
            copied.disputes += len(papers.disputes)
        [stored] = await servers.run(HOST, ("HGETALL", KEYS))  # last, so that it has every table's key
        if not stored:
            raise CannotCopy("There is nothing to back up: no worker has ever run on this Redis.")
        keys = {name.decode(): value.decode() for name, value in as_dict(stored).items()}
        now, backup_id = servers.node(HOST).clock.now(), secrets.token_hex(16)
        backup.finish(
            Manifest(id=backup_id, at=now, tables=copied.tables, keys=keys, admin_token=admin_token)
        )
    return copied


async def _entries(log: Log, table_id: str, dropped: bool) -> list[Entry]:
    if dropped and log.archive:
        return await log.archive.intact_entries(table_id)
    return [entry async for entry in log.entries(table_id)]


async def _papers(log: Log, table_id: str, dropped: bool) -> Papers:
    store = Disputes(log.servers)
    disputes = await store.of_table(table_id)
    reports = {each.id: report for each in disputes if (report := await store.report(each.id))}
    return Papers(archived=dropped, refused=await log.refused(table_id), disputes=disputes, reports=reports)


async def restore(log: Log, backup: Backup) -> Copied:
    """Writes nothing unless all of the backup can be read. Afterwards, rebuild and then `finish_restore`."""
    servers, manifest, copied = log.servers, backup.manifest, Copied()
    for table_id in backup.table_ids:
        backup.table(table_id)
    [unfinished] = await servers.run(HOST, ("GET", RESTORING))
    if unfinished != manifest.id.encode() and (
        await stored_ids(servers, "log") or await members(servers, "dropped")
    ):
        raise CannotCopy("This deployment has tables already. A backup goes only into an empty one.")
    keys = (part for pair in manifest.keys.items() for part in pair)
    await servers.run(HOST, ("SET", RESTORING, manifest.id), ("HSET", KEYS, *keys))
    pending = iter(backup.table_ids)

    async def restore_some() -> None:
        for table_id in pending:
            entries, papers = backup.table(table_id)
            await _restore_table(log, table_id, entries, papers)
            copied.tables += 1
            copied.disputes += len(papers.disputes)

    await asyncio.gather(*(restore_some() for _ in range(AT_ONCE)))
    return copied


async def finish_restore(servers: Servers) -> None:
    await servers.run(HOST, ("DEL", RESTORING))


async def _restore_table(log: Log, table_id: str, entries: list[Entry], papers: Papers) -> None:
    servers, store = log.servers, Disputes(log.servers)
    if papers.archived and log.archive:
        try:
            await log.archive.put(table_id, entries)
        except Clash:
            raise CannotCopy(f"The archive holds another history of {table_id}. Name an empty one.") from None
        if not await log.archive.secure(table_id, entries, papers.refused):
            raise CannotCopy(f"The archive does not give {table_id} back as it was written.")
        await mark_dropped(servers, table_id)
    else:
        await _write_log(servers, table_id, entries)
        for seat, moves in papers.refused.items():
            name = refusals_key(table_id, seat)
            pushes = (("RPUSH", name, move.model_dump_json()) for move in moves)
            await servers.run(shard_of(table_id), ("DEL", name), *pushes)
    for dispute in papers.disputes:
        if report := papers.reports.get(dispute.id):  # first, or a running job would write another
            await store.keep_report(dispute.id, report)
        await store.file(dispute)


async def _write_log(servers: Servers, table_id: str, entries: list[Entry]) -> None:
    """Under another name until it is whole, so that no worker sees a part. It never replaces a log."""
    shard, partial = shard_of(table_id), table_key(table_id, "restoring")
    commands: list[Command] = [("DEL", partial)]
    for entry in entries:
        signature: Command = ("signature", entry.signature.hex()) if entry.signature else ()
        fields: Command = ("hash", entry.hash.hex(), "event", entry.data, *signature)
        commands.append(("XADD", partial, f"{entry.seq}-0", *fields))
    commands += ("RENAMENX", partial, table_key(table_id, "log")), ("DEL", partial)
    for start in range(0, len(commands), PAGE):
        await servers.run(shard, *commands[start : start + PAGE])
