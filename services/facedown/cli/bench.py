"""`facedown bench`: load a deployment for a while."""

import asyncio
import json
import signal
import sys
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated

import typer

from facedown.cli.connecting import Remote, Server, Tls, TlsCa, read_token
from facedown.cli.output import fail
from facedown.client import AsyncClient, Refused
from facedown.engine import BadSetup
from facedown.engine.games import game_named
from facedown.load.runs import Plan, Report, Run
from facedown.v1.table_service_pb2 import ListTablesRequest, ListTablesResponse

BUSY_CPU = 0.8  # of a core: above this, the rate may be this command's own limit

ADVICE = {
    "RATE_LIMITED": (
        "All of this load comes from one address, and each worker limits the tables that one address may "
        "make and join. Give the admin token with --token, since it has no rate limit; or raise "
        "FACEDOWN_CREATES_PER_MINUTE and FACEDOWN_JOINS_PER_MINUTE on the workers; or use fewer --tables "
        "or --seconds."
    ),
    "LIMIT_REACHED": (
        "All of this load comes from one address, and each table takes one stream and four subscriptions. "
        "Use fewer --tables, or raise FACEDOWN_STREAMS_PER_CLIENT and FACEDOWN_SUBSCRIPTIONS_PER_CLIENT "
        "on the workers."
    ),
}

AdminToken = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar="FACEDOWN_ADMIN_TOKEN",
        metavar="TOKEN",
        help="The admin token, which has no rate limit, or @FILE to read it from a file.",
        show_default=False,
    ),
]


def command(
    server: Server = None,
    tables: Annotated[int, typer.Option(min=1, max=1000, help="Tables of four that play at once.")] = 20,
    seconds: Annotated[float, typer.Option(min=0.1, max=3600, help="How long to measure.")] = 10,
    game: Annotated[str, typer.Option(help="cockroach, cosmic or an installed game.")] = "cockroach",
    token: AdminToken = None,
    tls: Tls = False,
    tls_ca: TlsCa = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Load a deployment for a while, and report its rate and latency.

    Each table has a connection of its own, and moves again as soon as all four seats have their update.

    The games are real: unlisted, but stored and audited. At the end, or at Ctrl-C, open ones are closed.
    """
    try:
        plan = Plan(game_named(game.lower()).name, tables, seconds, read_token(token))
    except BadSetup as error:
        fail(str(error), 2)
    if not seconds > 0:  # Typer's range check lets "nan" through
        fail("--seconds must be a number.", 2)
    remote = Remote(server, tls, tls_ca)
    report = remote.run(lambda client: _measure(plan, remote, client))
    if not report.actions:
        fail(f"No action was completed in {report.seconds:.1f} s.")
    print(json.dumps(asdict(report), indent=2) if as_json else report_text(report))


async def _measure(plan: Plan, remote: Remote, client: AsyncClient) -> Report:
    await client.describe_games()  # so that an unreachable server gives one error, not one a table
    if plan.token:  # a wrong token would otherwise show only as a rate limit
        await client.call(ListTablesRequest(all_live=True, page_size=1), ListTablesResponse, plan.token)
    addresses = remote.addresses

    def connect(number: int) -> AsyncClient:
        first = number % len(addresses)
        return replace(remote, server=",".join(addresses[first:] + addresses[:first])).client()

    run = Run(plan, connect)
    with suppress(NotImplementedError):  # on Windows
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, run.stop.set)
    _note(f"Playing {plan.game} at {', '.join(addresses)} for {plan.seconds:g} s. Ctrl-C stops early.")
    try:
        return await run.measure()
    except Refused as refusal:
        if refusal.reason not in ADVICE:
            raise
        raise Refused(refusal.code, refusal.reason, f"{refusal}\n{ADVICE[refusal.reason]}") from None
    finally:
        if run.open_tables:
            _note(
                f"These tables could not be closed; their clocks will end them: {' '.join(run.open_tables)}"
            )


def report_text(report: Report) -> str:
    latencies = ", ".join(f"{name} {ms:g} ms" for name, ms in report.latency_ms.items())
    lines = [
        f"Tables:   {report.tables:,} of {report.game}, for {report.seconds:.1f} s",
        f"Actions:  {report.actions:,}, with {report.games:,} games finished",
        f"Rate:     {report.actions_per_second:,.0f} actions a second",
        f"Latency:  {latencies}",
    ]
    if report.client_cpu > BUSY_CPU:
        lines.append(
            f"This command used {report.client_cpu:.0%} of a core, so it may be the limit. "
            "Run several at once, and add up their rates."
        )
    return "\n".join(lines)


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
