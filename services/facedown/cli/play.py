"""`facedown play`: a seat in the terminal."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from shutil import which
from typing import Annotated, Any

import typer

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.output import console, fail
from facedown.client import AsyncClient, Passing, Refused
from facedown.client.rejoining import PLAYER_TOKEN_PREFIX
from facedown.engine.choices import shown
from facedown.engine.notation import unknown
from facedown.terminal.commands import LONGEST_DELAY
from facedown.terminal.errors import UserError
from facedown.terminal.listing import list_what_there_is
from facedown.terminal.matches import Matches
from facedown.terminal.runner import Runner
from facedown.terminal.saved_players import one_at_a_time
from facedown.terminal.saved_seats import SavedSeat, seats_folder
from facedown.terminal.screens import on_terminal
from facedown.terminal.seat_finder import SeatFinder
from facedown.v1.games_pb2 import Game

SEATS = 4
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


def _search(text: str, name: str, **how: Any) -> Any:
    return typer.Option(name, help=text, rich_help_panel="Finding a game", show_default=False, **how)


def _seat(text: str, name: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel="A new seat")


def _windows(text: str, name: str, **how: Any) -> Any:
    variable = "FACEDOWN_" + name[2:].upper().replace("-", "_")
    return typer.Option(name, help=text, envvar=variable, rich_help_panel="Windows", **how)


def command(
    what: Annotated[
        str,
        typer.Argument(
            metavar="[GAME|TABLE]",
            help="A game's name for a new table, or a table's id. Without it, lists what there is.",
            show_default=False,
        ),
    ] = "",
    name: Annotated[
        str | None,
        typer.Option(
            envvar="FACEDOWN_NAME", help="Your name. Each is a player of its own.", show_default="login"
        ),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch, and take no seat.")] = False,
    rematch: Annotated[bool, typer.Option("--rematch", help="Play again after a table has ended.")] = False,
    tournament: Annotated[
        bool, typer.Option("--tournament", help="The id is a tournament's: sign up, and play each round.")
    ] = False,
    find: Annotated[
        bool, _search("Wait for strangers who want the same game, --seats and --preset.", "--find")
    ] = False,
    bots_after: Annotated[
        int,
        _search(
            "Let bots fill the table after this wait.", "--bots-after", min=0, max=MOST, metavar="SECONDS"
        ),
    ] = 0,
    seats: Annotated[int | None, _count(f"Seats in all. Default: {SEATS}.")] = None,
    bots: Annotated[
        int | None,
        _count("Seats for bots; the rest wait for friends. Default: all but yours."),
    ] = None,
    bot: Annotated[str, _new("Which built-in bot: strong, easy or random. Default: strong.")] = "",
    preset: Annotated[str, _new("A preset of the game's options.")] = "",
    option: Annotated[
        list[str] | None, _new("One of the game's options.", "--option", "-o", metavar="NAME=VALUE")
    ] = None,
    turn_seconds: Annotated[int | None, _count("A turn's clock; 0 for none. Default: 60.")] = None,
    window_seconds: Annotated[int | None, _count("A window's clock. Default: 15.")] = None,
    bot_millis: Annotated[
        int | None, _count(f"A bot's time over a turn. Default on a terminal: {BOT_MILLIS}.")
    ] = None,
    rated: Annotated[bool, _new("Count it for ratings. Every seat waits for a player.", "--rated")] = False,
    listed: Annotated[bool, _new("Let strangers find the table.", "--listed")] = False,
    open_record: Annotated[bool, _new("Let anyone with the id have the record.", "--open-record")] = False,
    reserve: Annotated[
        list[str] | None, _new("Keep a seat for this player.", "--reserve", metavar="PLAYER_ID")
    ] = None,
    reserve_seconds: Annotated[int | None, _count("How long seats are kept. Default: 300.")] = None,
    no_stand_in: Annotated[
        bool, _new("Play default moves for whoever is away, in place of a bot.", "--no-stand-in")
    ] = False,
    strict_deal: Annotated[
        bool, _new("Close the table if anyone's entropy is not revealed.", "--strict-deal")
    ] = False,
    anonymous: Annotated[bool, _seat("Take it without a player.", "--anonymous")] = False,
    unsigned: Annotated[bool, _seat("Do not sign your moves.", "--unsigned")] = False,
    require_reveals: Annotated[
        bool, _seat("Have the table close, rather than deal without a seat's entropy.", "--require-reveals")
    ] = False,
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
            help="A seat's or a player's token; the admin's, if a new table needs it. Or @FILE.",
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
    tournament = tournament or "#/tournament/" in what
    if not 0 <= pass_delay <= LONGEST_DELAY:
        fail(f"--pass-delay is from 0 to {LONGEST_DELAY} seconds.", 2)
    passing = None if hold else Passing(pass_delay, pass_at_once)
    table_fields: dict[str, Any] = {
        "seats": seats,
        "bots": bots,
        "bot": bot or None,
        "preset": preset or None,
        "options": dict(map(game_setting, option)) if option else None,
        "turn_seconds": turn_seconds,
        "window_seconds": window_seconds,
        "bot_millis": bot_millis,
        "rated": rated or None,
        "listed": listed or None,
        "open_record": open_record or None,
        "reserved_for": reserve or None,
        "reserved_seconds": reserve_seconds,
        "stand_in": False if no_stand_in else None,
        "strict_deal": strict_deal or None,
    }
    table_fields = {key: value for key, value in table_fields.items() if value is not None}
    if table_id and table_fields:
        fail("A table's seats, options and clocks are set when it is made. Leave those flags out.", 2)
    player = token if token.startswith(PLAYER_TOKEN_PREFIX) else ""
    if player and anonymous:
        fail("--anonymous cannot go with a player's token.", 2)
    if rated and anonymous:
        fail("A rated table takes players only, so --anonymous cannot go with --rated.", 2)
    if rematch and not table_id:
        fail("--rematch needs the id of a table at which you have played.", 2)
    _check_search(what, table_id, table_fields, find, tournament, bots_after, watch or rematch or anonymous)

    async def work(client: AsyncClient) -> None:
        program = sys.argv[0] if Path(sys.argv[0]).name == "facedown" else "facedown"
        runner = Runner(
            client, console, "facedown" if which("facedown") == program else program, remote.flags
        )
        finder = SeatFinder(
            client, remote.fields, name, runner.say, player, anonymous, not unsigned, not require_reveals
        )
        other_token = "" if player else token
        if not what:
            here = (
                each
                for each in SavedSeat.all()
                if Remote.from_fields(each.remote).addresses == remote.addresses
            )
            return await list_what_there_is(finder, here, console)
        if watch and table_id:
            return await runner.watch(table_id)
        if watch:
            return await runner.watch(*await _create(finder, what, table_fields, other_token, people=0))
        matches = Matches(runner, finder, passing)
        if tournament:
            return await matches.play_tournament(table_id)
        if find:
            wishes = {
                "seats": await usual_seats(client, what),
                "bots_after_seconds": bots_after,
            } | table_fields
            if (played := await matches.find_game(what, **wishes)) is None:
                return None
        async with one_at_a_time():
            if find and played:
                saved = await finder.rematch(played)
            elif table_id:
                saved = await _seat_at(finder, table_id, other_token, rematch)
            else:
                saved = await finder.join(*await _create(finder, what, table_fields, other_token, people=1))
        while await runner.play(saved, passing, finder.player_of(saved.ticket)):
            async with one_at_a_time():
                saved = await finder.rematch(saved)
        return None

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


def _check_search(
    what: str,
    table_id: str,
    table_fields: dict[str, Any],
    find: bool,
    tournament: bool,
    bots_after: int,
    has_other_mode: bool,
) -> None:
    if (find or tournament) and (has_other_mode or find == tournament):
        fail("--find and --tournament go neither together, nor with --watch, --rematch or --anonymous.", 2)
    if tournament and not table_id:
        fail("--tournament needs a tournament's id. 'facedown tournaments' lists some.", 2)
    if find and (table_id or not what):
        fail("--find needs a game's name, as in: facedown play cockroach --find", 2)
    if find and table_fields.keys() - {"seats", "preset", "rated"}:
        fail("Of a table's flags, --find takes only --seats, --preset and --rated.", 2)
    if bots_after and not find:
        fail("--bots-after goes with --find.", 2)


async def usual_seats(client: AsyncClient, name: str) -> int:
    game = await _game(client, name)
    return max(game.min_seats, min(SEATS, game.max_seats))


async def _game(client: AsyncClient, name: str) -> Game:
    games = {game.name: game for game in await client.describe_games()}
    if name not in games:
        fail(f"{unknown(name, 'a game or the id of a table', games)} The games: {', '.join(games)}.", 2)
    return games[name]


def game_setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        fail(f"Write an option as NAME=VALUE, not {shown(text)}.", 2)
    with suppress(ValueError, RecursionError):
        value = json.loads(value)
    return name.strip().replace("-", "_"), value


async def _create(
    finder: SeatFinder, name: str, table_fields: dict[str, Any], token: str, people: int
) -> tuple[str, str]:
    """The new table's id and its owner token."""
    game = await _game(finder.client, name)
    bots = table_fields.get("bots")
    people += (kept := len(table_fields.get("reserved_for", ())))
    usual = max(game.min_seats, min(SEATS, game.max_seats))
    seats = table_fields.get("seats", max(bots + people, game.min_seats) if bots else max(usual, people))
    if bots and bots + people > seats:
        others = f" and {people} people" if kept else " and you" * people
        fail(f"{seats} seats have no room for {bots} bots{others}.", 2)
    defaults = {
        "seats": seats,
        "bots": max(0, seats - people),
        "bot_millis": BOT_MILLIS if on_terminal() else None,
        "stand_in": (people if bots is None else seats - bots) > 0,  # only where a person can sit
    }
    if table_fields.get("rated"):
        defaults |= {"bots": 0, "stand_in": False}
    player = await finder.player() if people > kept else ""
    try:
        made = await finder.client.create_table(name, token=token, player=player, **defaults | table_fields)
    except Refused as refusal:
        if refusal.reason == "BAD_OPTIONS":
            fail(refusal.message, 2)
        raise
    return made.table.id, made.owner_token


async def _seat_at(finder: SeatFinder, table_id: str, token: str, rematch: bool) -> SavedSeat:
    saved = await (finder.by_token(table_id, token) if token else finder.resume(table_id))
    if rematch:
        if (saved := saved or await finder.held_elsewhere(table_id)) is None:
            raise UserError("You had no seat at that table. If you have its token, give it with --token.")
        return await finder.rematch(saved)
    try:
        return saved or await finder.join(table_id)
    except Refused as refusal:
        if refusal.reason not in ("TABLE_FULL", "TABLE_ENDED"):
            raise
        mine = " and ".join(f"{each.ticket.seat} ({each.name})" for each in SavedSeat.all(table_id))
        note = f"\nYou took {mine} here: it has another name, or a new token, or is open in another terminal."
        raise UserError(f"{refusal} You can look on with --watch.{note if mine else ''}") from None
