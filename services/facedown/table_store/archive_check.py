"""Checks that the archive has a sound record of every table that has left Redis, and no unsound one."""

from collections.abc import AsyncIterator

from facedown.archive.files import Archive, Damaged
from facedown.audit.checks import Audit
from facedown.store.indexes import members
from facedown.store.servers import Servers
from facedown.table.refusals import Refusal
from facedown.table_store.expiry import expired_ids
from facedown.table_store.refused import REFUSED


async def check_archive(servers: Servers, archive: Archive) -> AsyncIterator[tuple[str, str]]:
    """Each table's id with its fault, or with "" if it has none. A fault names no card."""
    expected = await members(servers, "archived") | await members(servers, "dropped")
    for table_id in sorted((expected | set(await archive.table_ids())) - await expired_ids(servers)):
        yield table_id, await _fault(archive, table_id)


async def _fault(archive: Archive, table_id: str) -> str:
    try:
        entries = await archive.stored_entries(table_id)
        REFUSED.validate_json(await archive.refused(table_id))
    except Damaged as damage:
        return f"its record is {damage}"
    except ValueError:
        return "its refused moves are corrupt"
    try:
        verdict = Audit(table_id).run(entries)
    except Refusal as refusal:
        return f"it cannot be checked here. {refusal.message.rstrip('.')}"
    if verdict.status == "failed":
        return f"its record fails the audit at event {verdict.failed_seq}"
    return "" if verdict.status == "passed" else "its record is cut"
