"""`facedown rebuild`."""

from facedown.audit.verdicts import counted
from facedown.cli import hosting, storage
from facedown.cli.output import fail
from facedown.log.rebuild import rebuild
from facedown.table.refusals import BrokenLog


def command(
    redis: hosting.Redis = None,
    data: storage.Data = None,
    archive: hosting.Archive = None,
    replicas: hosting.Replicas = None,
) -> None:
    """Recreate the lobby, deadlines, pending audits and all else that is derived, from the logs alone.

    It is safe while games are played. Exits with 1 if some log cannot be folded.
    """
    counts, broken = storage.with_log(hosting.settings_from(**locals()), rebuild)
    tables = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("live", "ended", "archived"))
    print(f"Rebuilt. Tables: {tables}. {counted(counts['disputes'], 'dispute')}.", flush=True)
    fail_if_halted(broken)


def fail_if_halted(broken: dict[str, BrokenLog]) -> None:
    """The reasons may name hidden cards, so they are left to `facedown audit`."""
    if broken:
        lines = [
            f"Table {table_id} is halted: event {fault.seq} fails." for table_id, fault in broken.items()
        ]
        fail("\n".join([*sorted(lines), "'facedown audit TABLE' with the admin token says why."]))
