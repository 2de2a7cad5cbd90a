"""`facedown replay`: narrate a record or a scenario file."""

import re
from typing import Annotated

import typer

from facedown.cli.connecting import Remote, Server, Tls, TlsCa, Token
from facedown.cli.output import fail
from facedown.cli.own_player import Name
from facedown.cli.replay_record import replay_record
from facedown.cli.replay_scenario import replay_scenario
from facedown.cli.sources import read_source
from facedown.records.json_lines import GZIP, Unreadable, text_of
from facedown.records.record import Record
from facedown.table.refusals import Refusal


def command(
    file: Annotated[
        str,
        typer.Argument(
            help="A record or a scenario file, - for standard input, or the id of a table on a server.",
            show_default=False,
        ),
    ],
    viewer: Annotated[
        str | None, typer.Option("--as", metavar="SEAT", help="Show only what this seat saw, such as p2.")
    ] = None,
    hand: Annotated[int | None, typer.Option(metavar="N", help="Of a record: only this hand.")] = None,
    at: Annotated[
        int | None,
        typer.Option(metavar="SEQ", help="Of a record: stop after this event, and show the position."),
    ] = None,
    as_scenario: Annotated[
        bool, typer.Option("--scenario", help="Of a record: write the hand out as a scenario file.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a scenario's final position, or a record's steps.")
    ] = False,
    name: Name = None,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Narrate a game's record, or play a scenario file through the rules.

    Exits with 1 at an illegal move or an event that fails, and with 2 if the file cannot be read.
    """
    if as_scenario and (viewer or as_json):
        fail("A scenario is TOML with all cards up, so --scenario goes with neither --as nor --json.", 2)
    try:
        data = read_source(file, Remote(server, tls, tls_ca), token, name)
        if _is_record(data):
            return replay_record(Record(text_of(data)), hand, at, viewer, as_json, as_scenario)
    except (Unreadable, Refusal) as fault:
        fail(f"Cannot read {file}: {fault}", 2)
    if (hand, at, as_scenario) != (None, None, False):
        fail(f"--hand, --at and --scenario are for records, and {file} is not one.", 2)
    return replay_scenario(data, viewer, as_json)


def _is_record(data: bytes) -> bool:
    """Below its comments, no TOML begins with a brace or a list of them. Any encoding will do."""
    start = data[:65536].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    below_comments = rb"(?:\s|#[^\n]*+|//[^\n]*+|/\*.*?\*/)*+(?:\[\s*)?\{"
    return data.startswith(GZIP) or re.match(below_comments, start, re.DOTALL) is not None
