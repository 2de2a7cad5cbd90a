"""`facedown tournaments`: making, entering and following tournaments."""

import re
import shlex
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from rich.table import Table as Grid

from facedown.cli import connecting
from facedown.cli.connecting import Remote, read_token
from facedown.cli.json_output import Json, as_dict, print_json
from facedown.cli.output import console, fail, plain
from facedown.cli.own_player import Name
from facedown.cli.play import MOST, TABLE_ID, game_setting, usual_seats
from facedown.cli.profile import Chosen
from facedown.client import AsyncClient
from facedown.client.rejoining import PLAYER_TOKEN_PREFIX
from facedown.club.tournaments.check import fault_in_draws
from facedown.terminal.errors import UserError
from facedown.terminal.saved_players import login_name, one_at_a_time
from facedown.terminal.seat_finder import SeatFinder
from facedown.terminal.standings import TIE_BREAKS, progress, standings_grid
from facedown.terminal.text import labelled, safe_message
from facedown.v1.tournament_pb2 import TOURNAMENT_STATE_ENDED, Tournament, TournamentState

T = TypeVar("T")

command = typer.Typer(help="Make, enter and follow tournaments. Without a subcommand, it lists them.")

UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _id_in(text: str) -> str:
    return found[0] if (found := TABLE_ID.search(text.lower())) else text


Id = Annotated[str, typer.Argument(metavar="TOURNAMENT", help="Its id, or its link.", callback=_id_in)]
Token = Annotated[
    str | None,
    typer.Option(
        envvar=["FACEDOWN_TOKEN", "FACEDOWN_ADMIN_TOKEN"],
        help="The admin's token, or a player's in place of --name. Or @FILE.",
    ),
]


def _number(text: str) -> Any:
    return typer.Option(help=text, min=0, max=MOST, metavar="N", show_default=False)


@dataclass(frozen=True)
class Caller:
    """Who the options chose, at which host."""

    name: str | None
    token: str
    remote: Remote

    def run(self, work: Callable[[AsyncClient], Awaitable[T]]) -> T:
        return Chosen(self.name or login_name(), self.remote).run(work)

    @property
    def admin(self) -> str:
        return "" if self.token.startswith(PLAYER_TOKEN_PREFIX) else self.token

    async def player(self, client: AsyncClient, may_make: bool = False) -> str:
        """The token of the chosen player. Empty if there is none, and none may be made."""
        finder = SeatFinder(
            client, self.remote.fields, self.name, given_player="" if self.admin else self.token
        )
        if not may_make:
            return await finder.known_player()
        async with one_at_a_time():
            return await finder.player()

    async def authority(self, client: AsyncClient) -> str:
        if token := self.token or await self.player(client):
            return token
        raise UserError("This needs the organiser's --name, or the admin's --token.")

    def command(self, *words: str) -> str:
        return plain(shlex.join(["facedown", *words, *self.remote.flags]))


def _caller(context: typer.Context) -> Caller:
    given = context.params
    ca = given["tls_ca"] and Path(given["tls_ca"])
    return Caller(given["name"], read_token(given["token"]), Remote(given["server"], given["tls"], ca))


@command.callback(invoke_without_command=True)
def _tournaments(
    context: typer.Context,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    if context.invoked_subcommand is None:
        return _list(_caller(context), False, False, as_json)
    # The options mean the same before the subcommand as after it.
    context.default_map = {context.invoked_subcommand: context.params}
    return None


@command.command("list")
def list_tournaments(
    context: typer.Context,
    mine: Annotated[bool, typer.Option("--mine", help="Those that you made or entered.")] = False,
    all_live: Annotated[
        bool, typer.Option("--all", help="Unlisted ones too. Needs the admin token.")
    ] = False,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """List the public tournaments that have not ended."""
    _list(_caller(context), mine, all_live, as_json)


@command.command()
def create(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME", help="The game's name.")],
    title: Annotated[str, typer.Option(help="What it is called.")] = "",
    rounds: Annotated[int, _number("How many rounds. Default: 3.")] = 3,
    seats: Annotated[int | None, _number("The most seats at a table. Default: 4.")] = None,
    preset: Annotated[str, typer.Option(help="A preset of the game's options.")] = "",
    option: Annotated[
        list[str] | None,
        typer.Option("--option", "-o", metavar="NAME=VALUE", help="One of the game's options."),
    ] = None,
    rated: Annotated[bool, typer.Option("--rated", help="Its games count for ratings.")] = False,
    listed: Annotated[bool, typer.Option("--listed", help="Let strangers find it.")] = False,
    start: Annotated[
        str, typer.Option(metavar="WHEN", help="Such as 30m, or 2030-05-17T19:00. Default: at your word.")
    ] = "",
    turn_seconds: Annotated[int, _number("A turn's clock. Default: 60.")] = 0,
    window_seconds: Annotated[int, _number("A window's clock. Default: 15.")] = 0,
    show_up_seconds: Annotated[int, _number("How long a table waits for its players. Default: 120.")] = 0,
    pause_seconds: Annotated[int | None, _number("The rest between rounds. Default: 20.")] = None,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Open a tournament for sign-ups. You are its organiser, and need not play."""
    caller, start_time = _caller(context), _time(start) if start else None
    options = dict(map(game_setting, option or ()))

    async def work(client: AsyncClient) -> Tournament:
        most = await usual_seats(client, game) if seats is None else seats
        player = await caller.player(client, may_make=not caller.admin or name is not None)
        return await client.create_tournament(
            game,
            most,
            rounds,
            caller.admin,
            player=player,
            title=title,
            preset=preset,
            options=options,
            rated=rated,
            listed=listed,
            start_time=start_time,
            turn_seconds=turn_seconds,
            window_seconds=window_seconds,
            show_up_seconds=show_up_seconds,
            pause_seconds=pause_seconds,
        )

    made = caller.run(work)
    if as_json:
        return print_json(as_dict(made))
    print(plain(f"Tournament {made.id}"))
    print(f"To play in it:  {caller.command('play', made.id, '--tournament')}")
    print(plain(f"In the page:    #/tournament/{made.id}, after the host's address"))
    as_organiser = ["--name", name] if name else []
    print(
        progress(made)
        if start_time
        else f"To start it:    {caller.command('tournaments', 'start', made.id, *as_organiser)}"
    )
    return None


@command.command()
def show(
    context: typer.Context,
    tournament_id: Id,
    ids: Annotated[bool, typer.Option("--ids", help="Show the players' ids.")] = False,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Show the standings. After the end it checks every draw, and exits with 1 if one is wrong."""
    found = _caller(context).run(lambda client: client.get_tournament(tournament_id))
    is_checked = found.tournament.state == TOURNAMENT_STATE_ENDED and found.rounds
    fault = fault_in_draws(found) if is_checked else ""
    if as_json:
        print_json(as_dict(found))
    else:
        console.print(_summary(safe_message(found.tournament)))
        if found.standings:
            console.print("", standings_grid(found.standings, ids=ids), TIE_BREAKS)
        if is_checked and not fault:
            console.print("Checked: every draw follows from the secret that has this commitment.")
    if fault:
        fail(fault)


@command.command()
def join(
    context: typer.Context,
    tournament_id: Id,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Sign up, or come back. To be taken to your tables, run 'facedown play TOURNAMENT --tournament'."""
    caller = _caller(context)

    async def work(client: AsyncClient) -> Tournament:
        await client.get_tournament(tournament_id)  # so that a wrong id makes no player
        return await client.join_tournament(tournament_id, await caller.player(client, may_make=True))

    _report(caller.run(work), "You are in.", as_json)


@command.command()
def leave(
    context: typer.Context,
    tournament_id: Id,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Withdraw from the rounds that have yet to be drawn. You keep your points."""
    caller = _caller(context)

    async def work(client: AsyncClient) -> Tournament:
        return await client.leave_tournament(tournament_id, await _known(caller, client))

    _report(caller.run(work), "You are out.", as_json)


@command.command()
def remove(
    context: typer.Context,
    tournament_id: Id,
    player_id: Annotated[str, typer.Argument(metavar="PLAYER_ID", help="As 'show --ids' gives it.")],
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Put a player out for good. For the organiser or the admin."""
    caller = _caller(context)

    async def work(client: AsyncClient) -> Tournament:
        return await client.leave_tournament(
            tournament_id, await caller.authority(client), player_id=player_id
        )

    if not player_id:
        fail("Name the player by its id.", 2)
    _report(caller.run(work), "That player is out.", as_json)


@command.command()
def start(
    context: typer.Context,
    tournament_id: Id,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Have the first round drawn now. For the organiser or the admin."""
    caller = _caller(context)

    async def work(client: AsyncClient) -> Tournament:
        return await client.start_tournament(tournament_id, await caller.authority(client))

    _report(caller.run(work), "It has started.", as_json)


@command.command()
def cancel(
    context: typer.Context,
    tournament_id: Id,
    name: Name = None,
    server: connecting.Server = None,
    token: Token = None,
    tls: connecting.Tls = False,
    tls_ca: connecting.TlsCa = None,
    as_json: Json = False,
) -> None:
    """Draw no more rounds. Games that have begun are played out. For the organiser or the admin."""
    caller = _caller(context)

    async def work(client: AsyncClient) -> Tournament:
        return await client.cancel_tournament(tournament_id, await caller.authority(client))

    _report(caller.run(work), "", as_json)


async def _known(caller: Caller, client: AsyncClient) -> str:
    if player := await caller.player(client):
        return player
    raise UserError(f"'{caller.name or login_name()}' has no player at this host. Choose one with --name.")


def _list(caller: Caller, mine: bool, all_live: bool, as_json: bool) -> None:
    async def work(client: AsyncClient) -> list[Tournament]:
        token = await _known(caller, client) if mine else caller.token
        return await client.list_tournaments(token, mine=mine, all_live=all_live)

    found = caller.run(work)
    if as_json:
        return print_json({"tournaments": [*map(as_dict, found)]})
    grid = Grid("Tournament", "Title", "Game", "State", "Round", "Players", box=None, pad_edge=False)
    grid.columns[0].no_wrap = True
    for each in map(safe_message, found):
        state = TournamentState.Name(each.state).removeprefix("TOURNAMENT_STATE_").lower()
        grid.add_row(each.id, each.title, each.game, state, f"{each.round}/{each.rounds}", str(each.players))
    return console.print(
        grid if found else "There is no such tournament." if mine or all_live else "No tournament is listed."
    )


def _report(tournament: Tournament, done: str, as_json: bool) -> None:
    if as_json:
        return print_json(as_dict(tournament))
    return print(f"{done} {progress(tournament)}".strip())


def _summary(tournament: Tournament) -> Grid:
    seats = " to ".join(map(str, sorted({tournament.fewest_seats, tournament.seats})))
    about = [tournament.game, tournament.preset, f"tables of {seats}", "rated" * tournament.rated]
    return labelled(
        ("Tournament", tournament.title or tournament.id),
        ("Game", ", ".join(filter(None, about))),
        ("Rounds", str(tournament.rounds)),
        ("Organiser", tournament.organiser.name),
        ("State", progress(tournament)),
        ("Commitment", tournament.commitment.hex()),
    )


def _time(text: str) -> datetime:
    """A time with no zone is this machine's."""
    if span := re.fullmatch(r"([0-9]{1,6}) ?([smhd])", text.strip().lower()):
        return datetime.now(UTC) + timedelta(seconds=int(span[1]) * UNITS[span[2]])
    try:
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError):
        fail(f"--start takes a span such as 30m, or a time such as 2030-05-17T19:00, not '{text}'.", 2)
