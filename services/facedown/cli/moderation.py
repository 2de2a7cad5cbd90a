"""`facedown moderation`: the admin reads players' reports, and mutes and bans."""

import re
from typing import Annotated

import typer

from facedown.cli import moderation_text
from facedown.cli.admin import Admin, choose_host, say_rest
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import console, fail
from facedown.cli.players import LIMIT, Limit, PlayerId
from facedown.client.moderation_calls import Kind

UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
LONGEST_SPAN = 2**32 - 1  # seconds that the API can carry

command = typer.Typer(
    help="Read players' reports, mute and ban. It needs the admin token.", no_args_is_help=True
)
command.callback()(choose_host)

ReportId = Annotated[str, typer.Argument(metavar="REPORT", help="The report's id.", show_default=False)]
About = Annotated[
    str, typer.Option("--player", help="Only those about this player's id.", show_default=False)
]
Reason = Annotated[str, typer.Option("--reason", help="Why. The player is told it.", show_default=False)]
Span = Annotated[
    str,
    typer.Option("--for", metavar="SPAN", help="Such as 30m, 12h, 7d or 2w, or 'good'.", show_default=False),
]


@command.command()
def reports(
    context: typer.Context,
    closed_too: Annotated[bool, typer.Option("--all", help="Also those that are closed.")] = False,
    player_id: About = "",
    limit: Limit = LIMIT,
    as_json: Json = False,
) -> None:
    """List the open reports, newest first."""
    admin: Admin = context.obj
    found = admin.run(
        lambda client, token: client.list_player_reports(
            token, only_open=not closed_too, player_id=player_id, limit=limit + 1
        )
    )
    if as_json:
        return print_json({"reports": [*map(as_dict, found[:limit])], "more": len(found) > limit})
    for report in found[:limit]:
        console.print(moderation_text.report_grid(report))
        console.print()
    return say_rest(len(found), limit, "There are no such reports.")


@command.command()
def show(context: typer.Context, report_id: ReportId, as_json: Json = False) -> None:
    """Show a report, with what the reported player wrote at its table."""
    admin: Admin = context.obj
    found = admin.run(lambda client, token: client.get_player_report(token, report_id))
    if as_json:
        return print_json(as_dict(found))
    return console.print(moderation_text.report_grid(found.report, found.texts))


@command.command()
def close(
    context: typer.Context,
    report_id: ReportId,
    note: Annotated[str, typer.Option("--note", help="What was done. Only the admin sees it.")] = "",
) -> None:
    """Take a report off the open ones."""
    admin: Admin = context.obj
    admin.run(lambda client, token: client.close_player_report(token, report_id, note))
    print("The report is closed.")


@command.command()
def mute(context: typer.Context, player_id: PlayerId, span: Span, reason: Reason) -> None:
    """Keep a player from chatting and from changing its name."""
    _impose(context.obj, player_id, "mute", span, reason)


@command.command()
def ban(context: typer.Context, player_id: PlayerId, span: Span, reason: Reason) -> None:
    """Stop all of a player's tokens. Bots take over its seats."""
    _impose(context.obj, player_id, "ban", span, reason)


@command.command()
def unmute(context: typer.Context, player_id: PlayerId, reason: Reason = "") -> None:
    """Lift a mute before its time."""
    _lift(context.obj, player_id, "mute", reason)


@command.command()
def unban(context: typer.Context, player_id: PlayerId, reason: Reason = "") -> None:
    """Lift a ban before its time."""
    _lift(context.obj, player_id, "ban", reason)


@command.command()
def log(
    context: typer.Context,
    in_force: Annotated[bool, typer.Option("--in-force", help="Only those that hold at present.")] = False,
    player_id: About = "",
    limit: Limit = LIMIT,
    as_json: Json = False,
) -> None:
    """List mutes and bans, and their lifting, newest first."""
    admin: Admin = context.obj
    acts = admin.run(
        lambda client, token: client.list_moderation_acts(
            token, player_id=player_id, only_in_force=in_force, limit=limit + 1
        )
    )
    if as_json:
        return print_json({"acts": [*map(as_dict, acts[:limit])], "more": len(acts) > limit})
    for act in acts[:limit]:
        print(moderation_text.act_line(act))
    return say_rest(len(acts), limit, "There are no such acts.")


def _impose(admin: Admin, player_id: str, kind: Kind, span: str, reason: str) -> None:
    seconds = _seconds(span)
    act = admin.run(
        lambda client, token: client.impose_sanction(token, player_id, kind, reason, seconds=seconds)
    )
    print(moderation_text.act_line(act))


def _lift(admin: Admin, player_id: str, kind: Kind, reason: str) -> None:
    act = admin.run(lambda client, token: client.lift_sanction(token, player_id, kind, reason))
    print(moderation_text.act_line(act))


def _seconds(span: str) -> int | None:
    if span == "good":
        return None
    if not (found := re.fullmatch(r"([0-9]{1,12})([smhdw])", span)):
        fail("--for takes a number and a unit, such as 30m, 12h, 7d or 2w, or the word 'good'.", 2)
    return min(int(found[1]) * UNITS[found[2]], LONGEST_SPAN)
