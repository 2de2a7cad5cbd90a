"""`facedown rebuild`."""

from facedown.audit.verdicts import counted
from facedown.cli import hosting, storage
from facedown.cli.output import fail
from facedown.host.sections import all_sections
from facedown.store.backup import rebuild_all
from facedown.store.sections import Tally


def command(
    redis: hosting.Redis = None,
    data: storage.Data = None,
    archive: hosting.Archive = None,
    replicas: hosting.Replicas = None,
) -> None:
    """Recreate the lobby, deadlines, ratings and all else that is derived, from the logs alone.

    It is safe while games are played. Exits with 1 if some log cannot be folded.
    """
    rebuilt = storage.with_log(hosting.settings_from(**locals()), lambda log: rebuild_all(all_sections(log)))
    tables = ", ".join(f"{rebuilt.counts[kind]:,} {kind}" for kind in ("live", "ended", "archived"))
    players = f" {counted(count, 'player')}." if (count := rebuilt.counts["players"]) else ""
    ratings = f" The ratings of {counted(count, 'game')}." if (count := rebuilt.counts["ratings"]) else ""
    cups = f" {counted(count, 'tournament')}." if (count := rebuilt.counts["tournaments"]) else ""
    disputes = counted(rebuilt.counts["disputes"], "dispute")
    print(f"Rebuilt. Tables: {tables}. {disputes}.{players}{cups}{ratings}", flush=True)
    fail_if_halted(rebuilt)


def fail_if_halted(rebuilt: Tally) -> None:
    """The reasons may name hidden cards, so they are left to `facedown audit`."""
    lines = sorted(
        f"{section.removesuffix('s').title()} {stream_id} is halted: event {fault.seq} fails."
        for (section, stream_id), fault in rebuilt.broken.items()
    )
    if any(section == "tables" for section, _ in rebuilt.broken):
        lines.append("'facedown audit TABLE' with the admin token says why.")
    lines += (
        f"{counted(count, 'table')} not rebuilt. {why} Then run 'facedown rebuild'."
        for why, count in sorted(rebuilt.passed_over.items())
    )
    if lines:
        fail("\n".join(lines))
