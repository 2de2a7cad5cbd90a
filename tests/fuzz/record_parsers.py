"""What must hold of any record, receipt or backup, even one whose chain and signatures are valid.

Hypothesis drives these in tests/audit/test_fuzzed.py. For a longer, coverage-guided run:

    pip install atheris
    mkdir corpus && python -m tests.fuzz.record_parsers corpus -max_total_time=120
"""

import io
import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from facedown.audit.checks import Audit
from facedown.audit.positions import position_lines
from facedown.audit.story import ledger_of, story_of
from facedown.disputes.section import ExtrasWithDisputes
from facedown.engine.games import GAMES
from facedown.records.json_lines import Unreadable, text_of
from facedown.records.record import Record, record_text
from facedown.store.backup_file import Backup, BackupWriter, Manifest
from facedown.table.refusals import Refusal
from facedown.wire.steps import ALL_CARDS, step_of
from tests.support.scribe import json_lines, played, verdict_of

OPENING = 12  # events of a game that are enough to reach its rules


def read_record(data):
    """It is refused with a sentence, or gets a verdict, and each of its sound events can be shown."""
    with suppress(Unreadable, Refusal):
        record = Record(text_of(data))
        audit = Audit(record.table_id)
        for change in audit.walk(record):
            step_of(audit.table, change, ALL_CARDS).SerializeToString()
            assert all(
                [
                    *story_of(audit.table, change),
                    *ledger_of(audit.table, change),
                    *position_lines(audit.table, None),
                ]
            )
        verdict = audit.verdict()
        assert 10 < len(verdict.message().summary) < 5000
        return verdict
    return None


def read_receipt(data):
    with suppress(Unreadable):
        verdict = verdict_of(played("cockroach").record, text_of(data))
        assert 10 < len(verdict.summary) < 5000


def read_backup(data):
    with suppress(Unreadable):
        backup = Backup(io.BytesIO(data))
        for table_id in backup.ids("tables"):
            assert backup.entries("tables", table_id)
            backup.parsed(f"tables/{table_id}.json", ExtrasWithDisputes)


@cache
def a_backup():
    scribe, key = played("cockroach"), "ab" * 32
    with BackupWriter(file := io.BytesIO()) as backup:
        extras = ExtrasWithDisputes(archived=False, refused={}, disputes=[], reports={})
        backup.writestr(f"tables/{scribe.table.id}.jsonl", record_text(scribe.table.id, scribe.entries[:3]))
        backup.writestr(f"tables/{scribe.table.id}.json", extras.model_dump_json())
        backup.finish(
            Manifest(version=1, id="1", at=1, tables=1, keys={"pepper": key, "current": key, key: key})
        )
    return file.getvalue()


def read_forged(data):
    """Events as JSON Lines, which a host chains and signs whatever they say."""
    try:
        events = [json.loads(line) for line in data.splitlines()]
        record = played("cockroach").forged(events)
    except (ValueError, TypeError, LookupError, RecursionError):
        return
    read_record(record.encode())


def _one_input(data):
    if data:
        (read_record, read_receipt, read_backup, read_forged)[data[0] % 4](data[1:])


def _seeds():
    scribe = played("cockroach")
    yield b"\0" + "\n".join(scribe.record.split("\n")[:OPENING]).encode()
    yield b"\1" + json_lines(scribe.noted[:OPENING]).encode()
    yield b"\2" + a_backup()
    for game in GAMES:
        yield b"\3" + json_lines(opening(game)).encode()


def opening(game):
    """A game's first events, for the table and key with which `forged` signs."""
    events, created = played(game).events[:OPENING], played("cockroach").table.created
    events[0]["action"] |= {"table": created.table, "host_key": created.host_key}
    return events


if __name__ == "__main__":
    import atheris

    for number, seed in enumerate(_seeds()):
        Path(sys.argv[1], f"seed-{number}").write_bytes(seed)
    atheris.instrument_all()
    atheris.Setup(sys.argv, _one_input)
    atheris.Fuzz()
