"""`facedown profile`: the player that `facedown play` made, and its devices."""

import shlex
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import typer

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.moderation_text import act_line, named
from facedown.cli.output import fail, plain
from facedown.cli.own_player import Name
from facedown.cli.players import PlayerId
from facedown.client import AsyncClient, Refused
from facedown.client.moderation_calls import Category
from facedown.terminal.errors import UserError
from facedown.terminal.saved_players import (
    SavedPlayer,
    SignedOut,
    is_at_host,
    login_name,
    one_at_a_time,
    signed_in,
)

T = TypeVar("T")

command = typer.Typer(help="Your player and its devices. Without a subcommand, it shows them.")

Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


@dataclass(frozen=True)
class Chosen:
    """The name and the host that the options chose."""

    name: str
    remote: Remote

    def run(self, work: Callable[[AsyncClient], Awaitable[T]]) -> T:
        try:
            return self.remote.run(work)
        except UserError as error:
            fail(str(error))
        except OSError as error:
            fail(f"Cannot keep your player in {error.filename}: {error.strerror}.")

    def as_player(self, work: Callable[[AsyncClient, SavedPlayer], Awaitable[T]]) -> T:
        async def found(client: AsyncClient) -> T:
            if (saved := await signed_in(client, self.name)) is None:
                raise UserError(f"'{self.name}' has no player at this host. 'facedown play' makes one.")
            return await work(client, saved)

        return self.run(found)

    def sign_in_command(self, *words: str) -> str:
        return plain(shlex.join(["facedown", "profile", *self.remote.flags, "sign-in", *words]))


@command.callback(invoke_without_command=True)
def _profile(
    context: typer.Context,
    name: Name = None,
    server: connecting.Server = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
) -> None:
    context.obj = chosen = Chosen(login_name() if name is None else name, Remote(server, tls, tls_ca))
    if context.invoked_subcommand is None:
        chosen.as_player(_show)


async def _show(client: AsyncClient, saved: SavedPlayer) -> None:
    found = await client.get_player(saved.token)
    kind = "with an account" if found.details.linked else "a guest"
    print(plain(f"{found.player.name}, {kind}. Player id: {found.player.id}"))
    for device in found.details.devices:
        since = f"{device.create_time.ToDatetime():%Y-%m-%d %H:%M} UTC"
        print(f"  device {device.number}, since {since}{' (this one)' * device.current}")
    for seat in await client.list_seats(saved.token):
        print(plain(f"  {seat.seat} at {seat.table_id} ({seat.game})"))
    for act in await client.list_moderation_acts(saved.token, only_in_force=True):
        print(f"  {act_line(act)}")
    ignored = await client.list_ignored(saved.token)
    for how, players in ("muted", ignored.muted), ("blocked", ignored.blocked):
        for player in players:
            print(f"  you have {how} {named(player)}")


@command.command()
def link(context: typer.Context) -> None:
    """Get a code that signs another device in, once and within ten minutes."""
    chosen: Chosen = context.obj
    code = chosen.as_player(lambda client, saved: client.create_link_code(saved.token)).link_code
    print("On the other device, within ten minutes, type this code into the page, or run:")
    print(f"  {chosen.sign_in_command(code)}")


@command.command()
def recovery_code(context: typer.Context) -> None:
    """Get a code that signs you in when no device is left. It replaces the last one."""
    chosen: Chosen = context.obj
    code = chosen.as_player(lambda client, saved: client.replace_recovery_code(saved.token))
    print("Keep this somewhere safe, and not on this device. Whoever has it can sign in as you:")
    print(f"  {chosen.sign_in_command('--recovery', code)}")


@command.command()
def sign_in(
    context: typer.Context,
    code: Annotated[str, typer.Argument(help="A link code, or @FILE to read it from a file.")],
    recovery: Annotated[bool, typer.Option("--recovery", help="It is a recovery code.")] = False,
    jwt: Annotated[
        bool, typer.Option("--jwt", help="It is a JWT. A guest of this name is linked to its account.")
    ] = False,
) -> None:
    """Sign this device in as a player that you have elsewhere."""
    chosen: Chosen = context.obj
    if recovery and jwt:
        fail("A code is either --recovery or --jwt.", 2)
    if not (code := read_token(code)):
        fail("The code is empty.", 2)
    proof = {"jwt" if jwt else "recovery_code" if recovery else "link_code": code}

    async def work(client: AsyncClient) -> None:
        async with one_at_a_time():
            try:
                present, ended = await signed_in(client, chosen.name), None
            except SignedOut as error:
                present, ended = None, error.player
            if present and not jwt:
                raise UserError(
                    f"'{chosen.name}' is a player here already. Give another --name, or sign out."
                )
            done = await client.sign_in(token=present.token if present else "", **proof)
            if ended:
                ended.forget()
            SavedPlayer(
                done.player.id, [chosen.name, done.player.name], chosen.remote.addresses, done.token
            ).save()
        print(plain(f"This device is signed in as {done.player.name}."))

    chosen.run(work)


@command.command()
def sign_out(
    context: typer.Context,
    others: Annotated[bool, typer.Option("--others", help="Every device but this one.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Even if this is a guest's only device.")] = False,
) -> None:
    """Sign this device out, or all the others."""
    chosen: Chosen = context.obj

    async def work(client: AsyncClient, saved: SavedPlayer) -> None:
        details = (await client.get_player(saved.token)).details
        if not (others or yes or details.linked or len(details.devices) > 1):
            raise UserError("This is the guest's only device. Get a recovery-code first, and then add --yes.")
        await client.sign_out(saved.token, others=others)
        if not others:
            saved.forget()

    async def forget_if_ended(client: AsyncClient) -> bool:
        try:
            await signed_in(client, chosen.name)
        except SignedOut as error:
            error.player.forget()
            return True
        except Refused as refusal:
            if refusal.reason != "BANNED":
                raise
            if not yes:
                raise UserError(
                    f"{refusal}\nTo forget the player on this device all the same, add --yes."
                ) from None
            for saved in SavedPlayer.named(chosen.name, client.connection.addresses):
                if await is_at_host(client, saved):
                    saved.forget()
                    return True
        return False

    if others or not chosen.run(forget_if_ended):
        chosen.as_player(work)
    print("Your other devices are signed out." if others else "This device is signed out.")


@command.command()
def rename(context: typer.Context, name: Annotated[str, typer.Argument(help="The new name.")]) -> None:
    """Change the name that new seats get. --name then takes the old one or the new."""

    async def work(client: AsyncClient, saved: SavedPlayer) -> None:
        renamed = await client.rename_player(saved.token, name)
        replace(saved, names=[saved.names[0], renamed.name]).save()
        print(plain(f"You are now {renamed.name}."))

    context.obj.as_player(work)


@command.command()
def mute(context: typer.Context, player_id: PlayerId, undo: Undo = False) -> None:
    """Hide another player's chat, on all your devices."""
    chosen: Chosen = context.obj
    chosen.as_player(lambda client, saved: client.set_muted(saved.token, player_id, not undo))
    print("That player is no longer muted." if undo else "That player is muted, and is not told.")


@command.command()
def block(context: typer.Context, player_id: PlayerId, undo: Undo = False) -> None:
    """Never be matched with another player, and hide its chat."""
    chosen: Chosen = context.obj
    chosen.as_player(lambda client, saved: client.set_blocked(saved.token, player_id, not undo))
    print("That player is no longer blocked." if undo else "That player is blocked, and is not told.")


@command.command()
def report(
    context: typer.Context,
    player_id: PlayerId,
    why: Annotated[Category, typer.Argument(help="What it is about.", show_default=False)],
    note: Annotated[str, typer.Argument(help="What happened.", show_default=False)] = "",
    table: Annotated[str, typer.Option(help="The id of the table, so that the host can read its chat.")] = "",
) -> None:
    """Ask the host to look at another player."""
    chosen: Chosen = context.obj
    chosen.as_player(
        lambda client, saved: client.report_player(saved.token, player_id, why, note, table_id=table)
    )
    print("The host has your report.")


@command.command()
def export(context: typer.Context) -> None:
    """Write all that the host holds about you to standard output, as JSON Lines."""
    chosen: Chosen = context.obj
    sys.stdout.buffer.write(
        chosen.as_player(lambda client, saved: client.export_player(saved.token)).encode()
    )


@command.command()
def delete(
    context: typer.Context, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Have the host erase your player, with its name and chat. It leaves its tables."""
    chosen: Chosen = context.obj

    async def work(client: AsyncClient, saved: SavedPlayer) -> None:
        await client.delete_player(saved.token)
        saved.forget()

    if not yes:
        typer.confirm(plain(f"Erase the player of '{chosen.name}' for good?"), abort=True)
    chosen.as_player(work)
    print("The player is deleted. Receipts and records on this device are kept.")
