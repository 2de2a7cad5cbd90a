"""`facedown play`: a seat in the terminal."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from shutil import which
from typing import Annotated, Any

import typer
from rich.text import Text

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.output import console, fail, plain
from facedown.client import AsyncClient, Passing, Refused
from facedown.engine.choices import shown
from facedown.engine.notation import unknown
from facedown.terminal.commands import LONGEST_DELAY, UserError
from facedown.terminal.runner import Runner
from facedown.terminal.saved_seats import SavedSeat, seats_folder
from facedown.terminal.screens import on_terminal
from facedown.terminal.seat_finder import SeatFinder
from facedown.terminal.text import labelled
from facedown.v1.table_pb2 import PRESENCE_FREE

SEATS = 4
LONGEST_LIST = 20  # tables
BOT_MILLIS = 900  # slow enough to read
TABLE_ID = re.compile(r"(?<![a-z0-9])[a-z2-7]{24}(?![a-z0-9])")  # alone, or inside an invitation's link
MOST = 2**31  # fits the API, whose refusal names the real limit


def _new(text: str, *names: str, **how: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="A new table", show_default=False, **how)


def _count(text: str) -> Any:
    def check(number: int | None) -> int | None:
        if number is not None and not 0 <= number <= MOST:
            raise typer.BadParameter(f"{number} is too {'small' if number < 0 else 'large'}.")
        return number

    return _new(text, metavar="N", callback=check)


def _windows(text: str, name: str, **how: Any) -> Any:
    variable = "FACEDOWN_" + name[2:].upper().replace("-", "_")
    return typer.Option(name, help=text, envvar=variable, rich_help_panel="Windows", **how)


def command(
    what: Annotated[
        str,
        typer.Argument(
            metavar="[GAME|TABLE]",
            help="cockroach or cosmic for a new table, or a table's id. Without it, lists what there is.",
            show_default=False,
        ),
    ] = "",
    name: Annotated[
        str | None, typer.Option(envvar="FACEDOWN_NAME", help="Your name at the table.", show_default="login")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch, and take no seat.")] = False,
    rematch: Annotated[bool, typer.Option("--rematch", help="Play again after a table has ended.")] = False,
    seats: Annotated[int | None, _count(f"Seats in all. Default: {SEATS}.")] = None,
    bots: Annotated[
        int | None,
        _count("Seats for bots; the rest wait for friends. Default: all but yours."),
    ] = None,
    bot: Annotated[str, _new("Which built-in bot: strong or random.")] = "",
    preset: Annotated[str, _new("A preset of the game's options.")] = "",
    option: Annotated[
        list[str] | None, _new("One of the game's options.", "--option", "-o", metavar="NAME=VALUE")
    ] = None,
    turn_seconds: Annotated[int | None, _count("A turn's clock; 0 for none. Default: 60.")] = None,
    window_seconds: Annotated[int | None, _count("A window's clock. Default: 15.")] = None,
    bot_millis: Annotated[
        int | None, _count(f"A bot's time over a turn. Default on a terminal: {BOT_MILLIS}.")
    ] = None,
    listed: Annotated[bool, _new("Let strangers find the table.", "--listed")] = False,
    open_record: Annotated[bool, _new("Let anyone with the id have the record.", "--open-record")] = False,
    pass_delay: Annotated[
        float, _windows("Seconds until a window is passed for you.", "--pass-delay", metavar="SECONDS")
    ] = Passing().delay,
    pass_at_once: Annotated[
        bool, _windows("Do not wait if you have nothing to play. That is a tell.", "--pass-at-once")
    ] = False,
    hold: Annotated[bool, _windows("Never pass a window for you.", "--hold")] = False,
    server: connecting.Server = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="FACEDOWN_TOKEN",
            help="A seat's token; for a new table, the admin's if the host asks for it. Or @FILE.",
        ),
    ] = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
) -> None:
    """Play in the terminal, against bots or at a table that you were invited to.

    The same command with the table's id brings you back to your seat.
    """
    what, token = what.strip().lower(), read_token(token)
    table_id = found[0] if (found := TABLE_ID.search(what)) else ""
    if not 0 <= pass_delay <= LONGEST_DELAY:
        fail(f"--pass-delay is from 0 to {LONGEST_DELAY} seconds.", 2)
    passing = None if hold else Passing(pass_delay, pass_at_once)
    table_fields: dict[str, Any] = {
        "seats": seats,
        "bots": bots,
        "bot": bot or None,
        "preset": preset or None,
        "options": dict(map(_setting, option)) if option else None,
        "turn_seconds": turn_seconds,
        "window_seconds": window_seconds,
        "bot_millis": bot_millis,
        "listed": listed or None,
        "open_record": open_record or None,
    }
    table_fields = {key: value for key, value in table_fields.items() if value is not None}
    if table_id and table_fields:
        fail("A table's seats, options and clocks are set when it is made. Leave those flags out.", 2)
    if rematch and not table_id:
        fail("--rematch needs the id of a table at which you have played.", 2)

    async def work(client: AsyncClient) -> None:
        program = sys.argv[0] if Path(sys.argv[0]).name == "facedown" else "facedown"
        runner = Runner(
            client, console, "facedown" if which("facedown") == program else program, remote.flags
        )
        finder = SeatFinder(client, remote.fields, name)
        if not what:
            await _list_what_there_is(client)
        elif watch and table_id:
            await runner.watch(table_id)
        elif watch:
            await runner.watch(*await _create(client, what, table_fields, token, people=0))
        elif table_id:
            await runner.play(await _seat_at(finder, table_id, token, rematch), passing)
        else:
            await runner.play(
                await finder.join(*await _create(client, what, table_fields, token, people=1)), passing
            )

    try:
        seats_folder()  # before a seat is taken that could not be kept
        remote = Remote(server, tls, tls_ca)
        if table_id and remote == Remote() and (saved := next(SavedSeat.all(table_id), None)):
            remote = Remote.from_fields(saved.remote)
        remote.run(work)
    except UserError as error:
        fail(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(
            f"Cannot keep your seat in {error.filename}: {error.strerror}. XDG_STATE_HOME moves that folder."
        )


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        fail(f"Write an option as NAME=VALUE, not {shown(text)}.", 2)
    with suppress(ValueError, RecursionError):
        value = json.loads(value)
    return name.strip().replace("-", "_"), value


async def _create(
    client: AsyncClient, name: str, table_fields: dict[str, Any], token: str, people: int
) -> tuple[str, str]:
    """The new table's id and its owner token."""
    games = {game.name: game for game in await client.describe_games()}
    if name not in games:
        fail(f"{unknown(name, 'a game or the id of a table', games)} The games: {', '.join(games)}.", 2)
    bots = table_fields.get("bots")
    seats = table_fields.get("seats", max(bots + people, games[name].min_seats) if bots else SEATS)
    if bots and bots + people > seats:
        fail(f"{seats} seats have no room for {bots} bots{' and you' * people}.", 2)
    defaults = {
        "seats": seats,
        "bots": max(0, seats - people),
        "bot_millis": BOT_MILLIS if on_terminal() else None,
    }
    try:
        made = await client.create_table(name, token=token, **defaults | table_fields)
    except Refused as refusal:
        if refusal.reason == "BAD_OPTIONS":
            fail(refusal.message, 2)
        raise
    return made.table.id, made.owner_token


async def _seat_at(finder: SeatFinder, table_id: str, token: str, rematch: bool) -> SavedSeat:
    saved = await (finder.by_token(table_id, token) if token else finder.resume(table_id))
    if rematch:
        if saved is None:
            raise UserError("You had no seat at that table. If you have its token, give it with --token.")
        made = await finder.client.rematch(table_id, saved.owner_token or saved.ticket.token)
        finder = SeatFinder(finder.client, finder.remote, finder.name or saved.name or None)
        return await finder.resume(made.table.id) or await finder.join(made.table.id, made.owner_token)
    try:
        return saved or await finder.join(table_id)
    except Refused as refusal:
        if refusal.reason not in ("TABLE_FULL", "TABLE_ENDED"):
            raise
        mine = " and ".join(f"{each.ticket.seat} ({each.name})" for each in SavedSeat.all(table_id))
        note = f"\nYou took {mine} here: it has another name, or a new token, or is open in another terminal."
        raise UserError(f"{refusal} You can look on with --watch.{note if mine else ''}") from None


async def _list_what_there_is(client: AsyncClient) -> None:
    games = {
        game.name: f"{game.summary} {game.min_seats} to {game.max_seats} seats. "
        f"Presets: {', '.join(preset.name for preset in game.presets) or 'none'}."
        for game in await client.describe_games()
    }
    _list("Start a table with 'facedown play GAME':", games)
    listed = {
        table.id: f"{table.game}, {sum(each.presence == PRESENCE_FREE for each in table.players)} free"
        for table in (await client.list_tables()).tables[:LONGEST_LIST]
    }
    _list("Join one with 'facedown play TABLE':", listed)
    mine = {}
    for saved in SavedSeat.all():
        if (
            not saved.record.exists()
            and Remote.from_fields(saved.remote).addresses == client.connection.addresses
        ):
            with suppress(Refused):
                found = await client.get_table(saved.ticket.table_id, saved.ticket.token)
                if not found.update.over:
                    mine[f"{found.table.id} {found.seat}"] = f"{found.table.game}, as {saved.name}"
    _list("Go back to a seat with 'facedown play TABLE':", mine)


def _list(heading: str, entries: dict[str, str]) -> None:
    if entries:
        console.print(heading)
        console.print(
            labelled(*((Text(f"  {plain(key)}", "bold"), plain(text)) for key, text in entries.items()))
        )
