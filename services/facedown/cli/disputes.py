"""`facedown disputes`."""

import asyncio
import json
import sys
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from facedown.cli.connecting import Remote, Server, Tls, TlsCa, Token, read_token
from facedown.cli.dispute_text import dispute_lines, report_lines, row
from facedown.cli.marked_lines import print_lines
from facedown.cli.output import fail, plain
from facedown.client import AsyncClient
from facedown.v1 import audit_service_pb2 as pb

POLL = 0.5  # seconds

AsJson = Annotated[bool, typer.Option("--json", help="Print the API's messages as JSON, one a line.")]
DisputeId = Annotated[str, typer.Argument(help="The dispute's id.", show_default=False)]

command = typer.Typer(no_args_is_help=True, help="Dispute a hand, read the reports, and rule on them.")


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
        answer = await client.get_dispute(dispute.id, secret)
        for _ in range(int(wait / POLL)):
            if answer.dispute.reported:
                break
            await asyncio.sleep(POLL)
            answer = await client.get_dispute(dispute.id, secret)
        _print(answer, as_json)

    secret = read_token(token)
    Remote(server, tls, tls_ca).run(work)


@command.command("list")
def list_disputes(
    table: Annotated[str, typer.Argument(help="Only this table's. A seat must name it.")] = "",
    only_open: Annotated[bool, typer.Option("--open", help="Only those that have no ruling.")] = False,
    only_ruled: Annotated[bool, typer.Option("--ruled", help="Only those that have one.")] = False,
    as_json: AsJson = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """List disputes, newest first: a seat's own, or with the admin token all."""
    if only_open and only_ruled:
        fail("A dispute is either open or ruled. Give one of --open and --ruled, or neither for all.", 2)
    ruled = only_ruled if only_open or only_ruled else None
    remote = Remote(server, tls, tls_ca)
    disputes = remote.run(lambda client: client.list_disputes(read_token(token), plain(table), ruled=ruled))
    for dispute in disputes:
        print_lines([json.dumps(MessageToDict(dispute)) if as_json else row(dispute)])
    if not (disputes or as_json):
        print(f"There are no {'open ' * only_open}{'ruled ' * only_ruled}disputes.")


@command.command("show")
def show(
    dispute: DisputeId,
    without_cards: Annotated[
        bool, typer.Option("--without-cards", help="Only what a spectator saw. The table is not told.")
    ] = False,
    as_json: AsJson = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Read a dispute's ruling and report.

    The admin's copy shows all cards, so a table that is still in play is told, unless --without-cards.
    """

    async def work(client: AsyncClient) -> pb.GetDisputeResponse:
        return await client.get_dispute(plain(dispute), read_token(token), without_cards=without_cards)

    _print(Remote(server, tls, tls_ca).run(work), as_json, without_cards)


@command.command("rule")
def rule(
    dispute: DisputeId,
    upheld: Annotated[
        bool | None,
        typer.Option("--uphold/--dismiss", help="Whether the filer is right.", show_default=False),
    ] = None,
    note: Annotated[str, typer.Option(help="Why, in one line for the filer.", show_default=False)] = "",
    void_result: Annotated[bool, typer.Option("--void-result", help="The result is not to count.")] = False,
    as_json: AsJson = False,
    server: Server = None,
    token: Token = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
) -> None:
    """Rule on a dispute, with the admin token. A later ruling supersedes this one, and both stay."""
    if upheld is None:
        fail("Give --uphold if the filer is right, or else --dismiss.", 2)

    async def work(client: AsyncClient) -> pb.Dispute:
        return await client.rule_on_dispute(
            plain(dispute), read_token(token), upheld=upheld, note=plain(note), void_result=void_result
        )

    ruled = Remote(server, tls, tls_ca).run(work)
    print_lines([json.dumps(MessageToDict(ruled))] if as_json else dispute_lines(ruled))


def _print(answer: pb.GetDisputeResponse, as_json: bool, without_cards: bool = False) -> None:
    lines = [*dispute_lines(answer.dispute), *report_lines(answer, without_cards)]
    print_lines([json.dumps(MessageToDict(answer))] if as_json else lines)
