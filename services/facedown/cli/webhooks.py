"""`facedown webhooks`: how the receivers fare."""

import base64
import secrets
from typing import Annotated

import typer

from facedown.audit.verdicts import counted
from facedown.cli.admin import Admin, choose_host, say_rest
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.moderation_text import minute
from facedown.cli.output import fail, plain
from facedown.cli.players import LIMIT, Limit

command = typer.Typer(
    help="List receivers and their failures, and send again. It needs the admin token.", no_args_is_help=True
)
command.callback()(choose_host)

Name = Annotated[str, typer.Argument(metavar="RECEIVER", help="Its name in the file.", show_default=False)]


@command.command("list")
def list_receivers(context: typer.Context, as_json: Json = False) -> None:
    """List the receivers, with what waits for each."""
    admin: Admin = context.obj
    receivers = admin.run(lambda client, token: client.list_webhook_receivers(token))
    if as_json:
        return print_json({"receivers": [*map(as_dict, receivers)]})
    for each in receivers:
        last = minute(each.delivery_time) if each.HasField("delivery_time") else "never"
        counts = f"{each.waiting:,} waiting, {each.failed:,} failed, {each.given_up:,} given up"
        unserved = "" if each.served else " No jobs serve it at present."
        print(plain(f"{each.name} ({each.origin}): {counts}. Last delivery: {last}.{unserved}"))
    return None if receivers else print("There are no receivers. Give the jobs a file with --webhooks.")


@command.command()
def failures(context: typer.Context, name: Name, limit: Limit = LIMIT, as_json: Json = False) -> None:
    """List the messages that a receiver has failed to take, newest first."""
    admin: Admin = context.obj
    found = admin.run(lambda client, token: client.list_webhook_failures(token, name, limit=limit + 1))
    if as_json:
        return print_json({"failures": [*map(as_dict, found[:limit])], "more": len(found) > limit})
    for each in found[:limit]:
        then = f"next at {minute(each.next_time)}" if each.HasField("next_time") else "given up"
        print(plain(f"{each.id}  {each.type}  {each.error}; {counted(each.attempts, 'attempt')}, {then}"))
    return say_rest(len(found), limit, "There are no failures.")


@command.command()
def resend(
    context: typer.Context,
    name: Name,
    message_id: Annotated[
        str, typer.Argument(metavar="[MESSAGE]", help="One message's id.", show_default="all")
    ] = "",
) -> None:
    """Try failed messages again at once."""
    admin: Admin = context.obj
    count = admin.run(lambda client, token: client.resend_webhooks(token, name, message_id))
    if message_id and not count:
        fail("That message is not among the failures.")
    print(f"{counted(count, 'message')} will be sent again.")


@command.command()
def test(context: typer.Context, name: Name) -> None:
    """Send a message of the type webhook.test."""
    admin: Admin = context.obj
    message_id = admin.run(lambda client, token: client.send_test_webhook(token, name))
    print(plain(f"Queued {message_id}. If it fails, 'facedown webhooks failures {name}' says why."))


@command.command()
def forget(
    context: typer.Context,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete all that waits for a receiver, such as one that has been taken out of the file."""
    admin: Admin = context.obj
    if not (yes or typer.confirm(plain(f"Delete every message that {name} has not taken?"), err=True)):
        fail("Nothing was deleted.")
    admin.run(lambda client, token: client.forget_webhook_receiver(token, name))
    print("The receiver is forgotten.")


@command.command()
def secret() -> None:
    """Print a new secret for the file. It needs no server."""
    print(f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}")
