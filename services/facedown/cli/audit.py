"""`facedown audit`."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from facedown.audit.checks import Audit
from facedown.audit.remarks import Remark
from facedown.cli.connecting import Remote, Server, Tls, TlsCa, Token
from facedown.cli.output import fail, plain
from facedown.cli.sources import file_bytes, read_source
from facedown.engine import Place
from facedown.receipts.receipt import Receipt
from facedown.receipts.witness import SeatWitness
from facedown.records.json_lines import Unreadable, text_of
from facedown.records.record import Record
from facedown.table.refusals import Refusal

EXIT = {"passed": 0, "failed": 1, "unfinished": 1, "unreadable": 2}


@dataclass
class Finding:
    """One record's line of `--json`."""

    source: str
    status: str
    summary: str
    table: str | None = None
    failed_seq: int | None = None
    events: int = 0
    hands: int = 0
    hash: str | None = None
    host_key: str | None = None
    receipts: list[str] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    outcome: dict[str, list[dict[str, object]]] | None = None


def command(
    records: Annotated[
        list[str],
        typer.Argument(
            help="Record files, folders of them, - for standard input, or ids of tables on a server.",
            show_default=False,
        ),
    ],
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Hold the record to a seat's receipt. May be repeated."),
    ] = None,
    key: Annotated[
        list[str] | None,
        typer.Option(metavar="HEX", help="Accept only this public key as the host's. May be repeated."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each record.")] = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Check a record: its commitment, chain, signatures, deals, moves, time-outs and results.

    Exits with 0 if all pass, 1 if one fails or has no end, and 2 if one cannot be read. Remarks say
    what passed but weakens the proof, and do not change the exit status.
    """
    keys = [each.strip().lower() for each in key or ()]
    if not all(re.fullmatch(r"[0-9a-f]{64}", each) for each in keys):
        fail("--key takes 64 hexadecimal digits, as 'facedown keys' shows them.", 2)
    receipts = {name: _receipt(name) for name in receipt or ()}
    sources, findings = list(_sources(records)), []
    with _progress(len(sources) > 1) as progress:
        for source in progress.track(sources, description="Auditing"):
            findings.append(_audit(source, Remote(server, tls, tls_ca), token, list(receipts.values()), keys))
            place = f"[{len(findings)}/{len(sources)}] " * (len(sources) > 1)
            print(json.dumps(asdict(findings[-1])) if as_json else _lines(findings[-1], place), flush=True)
    if len(sources) > 1 and not as_json:
        counts = Counter(finding.status for finding in findings)
        print(", ".join(f"{counts[status]:,} {status}" for status in EXIT if counts[status]) + ".")
    status = max(EXIT[finding.status] for finding in findings)
    for name, each in receipts.items():
        if status < 2 and each.pinned.table not in {finding.table for finding in findings}:
            fail(f"The receipt {name} was not checked: it is for another table, {each.pinned.table}.", 2)
    raise SystemExit(status)


def _receipt(name: str) -> Receipt:
    try:
        return Receipt(text_of(file_bytes(name)))
    except Unreadable as fault:
        fail(f"Cannot read the receipt {name}. {fault}", 2)


def _sources(names: list[str]) -> Iterator[str]:
    for name in names:
        if not os.path.isdir(name):
            yield name
        elif found := sorted([*Path(name).rglob("*.jsonl"), *Path(name).rglob("*.jsonl.gz")]):
            yield from map(str, found)
        else:
            fail(f"The folder {name} has no .jsonl or .jsonl.gz files.", 2)


def _progress(wanted: bool) -> Progress:
    """A bar under the verdicts, on a terminal only. Verdicts that go to a pipe are left alone."""
    console = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not (wanted and console.is_terminal),
    )


def _audit(
    source: str, remote: Remote, token: str | None, receipts: list[Receipt], keys: list[str]
) -> Finding:
    try:
        record = Record(text_of(read_source(source, remote, token)))
        own = sorted((each for each in receipts if each.pinned.table == record.table_id), key=_seat)
        witnesses = [SeatWitness(list(group)) for _, group in groupby(own, _seat)]
        audit = Audit(record.table_id, witnesses, keys)
        verdict = audit.run(record)
    except (Unreadable, Refusal) as fault:
        return Finding(source, "unreadable", str(fault))
    except MemoryError:
        return Finding(source, "unreadable", "It is too large for the memory that is free.")
    return Finding(
        source,
        verdict.status,
        verdict.summary,
        record.table_id,
        verdict.failed_seq,
        verdict.events,
        len(verdict.hands),
        verdict.hash.hex() if verdict.events else None,
        audit.table.created.host_key if verdict.events else None,
        [witness.summary() for witness in witnesses if verdict.status == "passed"],
        verdict.remarks,
        {"places": list(map(_place, verdict.outcome))} if verdict.outcome else None,
    )


def _place(place: Place) -> dict[str, object]:
    """As in the API, where a game with no score leaves it out."""
    return {key: value for key, value in place._asdict().items() if value is not None}


def _seat(receipt: Receipt) -> str:
    return receipt.pinned.seat


def _lines(finding: Finding, place: str) -> str:
    lines = [f"{place}{finding.status.upper()} {finding.source}: {finding.summary}"]
    if finding.status == "passed" and not place:
        lines.append(f"  Table {finding.table}, signed by the key {finding.host_key}.")
    lines += (f"  {each}" for each in finding.receipts)
    lines += (f"  Remark ({each.kind}, event {each.seq}): {each.text}" for each in finding.remarks)
    return "\n".join(map(plain, lines))
