"""`facedown disputes`."""

import asyncio
import json
import sys
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.timestamp_pb2 import Timestamp

from facedown.audit.story import moment, narrated, secret_text
from facedown.cli.connecting import Remote, Server, Tls, TlsCa, Token, read_token
from facedown.cli.output import plain
from facedown.client import AsyncClient
from facedown.v1 import audit_service_pb2 as pb

POLL = 0.5  # seconds

AsJson = Annotated[bool, typer.Option("--json", help="Print the API's messages as JSON, one a line.")]

command = typer.Typer(no_args_is_help=True, help="Dispute a hand, or list and read the reports.")


@command.command("file")
def file(
    table: Annotated[str, typer.Argument(help="The table's id.", show_default=False)],
    note: Annotated[str, typer.Option(help="What is wrong, in one line.", show_default=False)] = "",
    hand: Annotated[int, typer.Option(min=0, max=10**9, help="The hand; 0 for the latest.")] = 0,
    wait: Annotated[int, typer.Option(min=0, help="Seconds to wait for the report.")] = 30,
    as_json: AsJson = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Dispute a hand with a seat's token, and show the report."""

    async def work(client: AsyncClient) -> None:
        request = pb.FileDisputeRequest(table_id=plain(table), hand=hand, note=plain(note))
        dispute = (await client.call(request, pb.FileDisputeResponse, secret)).dispute
        print(f"Filed. To read it again: facedown disputes show {dispute.id}", file=sys.stderr, flush=True)
        answer = await _get(client, dispute.id, secret)
        for _ in range(int(wait / POLL)):
            if answer.dispute.reported:
                break
            await asyncio.sleep(POLL)
            answer = await _get(client, dispute.id, secret)
        _print(answer, as_json)

    secret = read_token(token)
    Remote(server, tls, tls_ca).run(work)


@command.command("list")
def list_disputes(
    table: Annotated[str, typer.Argument(help="Only this table's. A seat must name it.")] = "",
    as_json: AsJson = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """List disputes, newest first: a seat's own, or with the admin token all."""

    async def work(client: AsyncClient) -> None:
        request = pb.ListDisputesRequest(table_id=plain(table), page_size=200)
        while True:
            page = await client.call(request, pb.ListDisputesResponse, read_token(token))
            for dispute in page.disputes:
                print(json.dumps(MessageToDict(dispute)) if as_json else plain(_row(dispute)))
            if not (page.disputes or request.page_token or as_json):
                print("There are no disputes.")
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    Remote(server, tls, tls_ca).run(work)


@command.command("show")
def show(
    dispute: Annotated[str, typer.Argument(help="The dispute's id.", show_default=False)],
    as_json: AsJson = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Read a report. The admin's copy shows all cards, so a table that is still in play is told."""
    remote = Remote(server, tls, tls_ca)
    _print(remote.run(lambda client: _get(client, plain(dispute), read_token(token))), as_json)


async def _get(client: AsyncClient, dispute_id: str, token: str) -> pb.GetDisputeResponse:
    return await client.call(pb.GetDisputeRequest(dispute_id=dispute_id), pb.GetDisputeResponse, token)


def _row(dispute: pb.Dispute) -> str:
    state = "reported" if dispute.reported else "waiting "
    filed = _time(dispute.create_time)[:19]
    return f"{dispute.id}  {filed}  {state}  {dispute.seat} hand {dispute.hand}  {dispute.note}"


def _print(answer: pb.GetDisputeResponse, as_json: bool) -> None:
    print(json.dumps(MessageToDict(answer)) if as_json else "\n".join(map(plain, _lines(answer))))


def _lines(answer: pb.GetDisputeResponse) -> Iterator[str]:
    dispute, report = answer.dispute, answer.report
    note = dispute.note or "(no note)"
    yield f"{dispute.seat} disputes hand {dispute.hand} of table {dispute.table_id}: {note}"
    yield f"Filed {_time(dispute.create_time)} UTC as {dispute.id}."
    if not answer.HasField("report"):
        yield "The report is not written yet. It takes seconds while 'facedown jobs' runs."
        return
    status = pb.VerdictStatus.Name(report.verdict.status).removeprefix("VERDICT_STATUS_").lower()
    yield f"Audit at {_time(report.create_time)}: {status}. {report.verdict.summary}"
    yield ""
    yield (
        "All cards are up." if report.all_cards else "Until the table ends, this is only what you were shown."
    )
    for (seq, at), lines in groupby(report.story, lambda line: (line.seq, line.time.ToMilliseconds())):
        yield from narrated(seq, at, [secret_text(line.text, line.audience) for line in lines])
    if report.ledger:
        yield from ("", "Ledger:", *(f"  {line}" for line in report.ledger))
    yield from ("", f"Refused moves of {dispute.seat}:" + " none." * (not report.refused_moves))
    for move in report.refused_moves:
        yield f"  {_time(move.time)}, after event {move.seq}: '{move.move}'{_lateness(move)}"
        yield f"    {move.reason}: {move.message}"


def _lateness(move: pb.RefusedMove) -> str:
    if not move.HasField("deadline"):
        return ""
    late = move.time.ToMilliseconds() - move.deadline.ToMilliseconds()
    return f", {abs(late) / 1000:.3f} s {'after' if late >= 0 else 'before'} its deadline"


def _time(time: Timestamp) -> str:
    return moment(time.ToMilliseconds())
