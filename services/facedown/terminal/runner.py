"""One run of `facedown play`, once it is known which table and which seat."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rich.console import Console

from facedown.client import (
    AsyncClient,
    AsyncSeat,
    AsyncWatch,
    BadReceipt,
    FacedownError,
    HistoryLost,
    Passing,
    Refused,
    Unfair,
    Unreachable,
)
from facedown.client.rejoining import is_for
from facedown.terminal.ending import check_lines, verdict_lines
from facedown.terminal.errors import UserError
from facedown.terminal.private_files import write_private
from facedown.terminal.rematch import news_of, wants_rematch
from facedown.terminal.saved_seats import SavedSeat
from facedown.terminal.screens import on_terminal, run_session
from facedown.terminal.session import Session
from facedown.terminal.text import safe_message, safe_text
from facedown.v1.table_pb2 import TABLE_STATE_CLOSED, TABLE_STATE_FINISHED, TABLE_STATE_OPEN

PATIENCE = 600  # seconds to keep trying a silent server during a game
LOST_SEAT = {  # by whether it has a player
    False: "The table's owner has freed your seat, or given it a new token.",
    True: "Your seat has been freed, or another of your devices has signed this one out.",
}


@dataclass(frozen=True)
class Runner:
    client: AsyncClient
    console: Console
    program: str  # how this command was called
    flags: list[str]  # what a friend needs to reach the server

    async def watch(self, table_id: str, owner_token: str = "") -> None:
        table = (await self.client.get_table(table_id)).table
        watch = self.client.watch(table_id)
        watch.table = table
        self.say(f"You are watching table {table_id}.")
        await run_session(await self._session(watch, owner_token), self.console)

    async def play(self, saved: SavedSeat, passing: Passing | None, player: str = "") -> bool:
        """`player` is the token of the seat's player. Says whether a rematch is wanted."""
        resume = partial(
            self.client.resume, saved.ticket, receipt=saved.receipt, passing=passing, player=player
        )
        try:
            seat = await resume()
        except BadReceipt:
            self.say(f"A new receipt begins. The damaged one is {saved.rotate_receipt()}")
            seat = await resume()
        is_owner = player and seat.table.owner_player_id == seat.ticket.player_id
        session = await self._session(seat, player if is_owner else saved.owner_token)
        session.ignoring.token = player
        await session.ignoring.load(self.client)
        self.say(f"You are {seat.seat} at table {seat.table.id}.")
        if seat.table.rated and seat.table.state not in (TABLE_STATE_FINISHED, TABLE_STATE_CLOSED):
            self.say("It is rated. Whoever has left or is away when its game ends is rated last.")
        with self._explaining(saved):
            await self._sit(session, seat, saved)
            if not seat.latest.over:
                self.say(self._farewell(session, seat))
            elif seat.latest.HasField("view"):
                return await self._after_the_end(session, seat, saved)
        return False

    async def _sit(self, session: Session, seat: AsyncSeat, saved: SavedSeat) -> None:
        try:
            await run_session(session, self.console)
        except Refused as refusal:
            if refusal.reason != "WRONG_TOKEN":
                raise
            if not session.has_left:
                raise UserError(LOST_SEAT[bool(seat.ticket.player_id)]) from None
        finally:
            self.set_patience(0)
            if seat.ticket != saved.ticket:
                saved.ticket = seat.ticket
                saved.save()
            # Nobody else can reveal this device's entropy, so the others would wait for nothing.
            if seat.table.state == TABLE_STATE_OPEN and seat.ticket.entropy and not session.has_left:
                await self._free(session, seat)

    async def _free(self, session: Session, seat: AsyncSeat) -> None:
        with suppress(FacedownError):
            # The stream may not have caught up, and leaving a game is not what was asked for.
            table = (await self.client.get_table(seat.table.id)).table
            if table.state == TABLE_STATE_OPEN and is_for(seat.ticket, table):
                await seat.leave()
                session.has_left = True
                table = (await self.client.get_table(seat.table.id)).table
            seat.table = table

    @contextmanager
    def _explaining(self, saved: SavedSeat) -> Iterator[None]:
        again = self.command("play", saved.ticket.table_id)
        try:
            yield
        except HistoryLost as error:
            raise UserError(
                f"{error} The host has lost or changed moves.\n"
                f"What you saw is in {saved.rotate_receipt()}\n"
                f"To play on from the log as it is now: {again}"
            ) from None
        except Unfair as error:
            raise UserError(f"DO NOT TRUST THIS GAME. {error}\nThe evidence is in {saved.receipt}") from None
        except Unreachable as error:
            raise UserError(f"{error}\nYour seat is kept. Come back with: {again}") from None

    def _farewell(self, session: Session, seat: AsyncSeat) -> str:
        again, is_open = self.command("play", seat.table.id), seat.table.state == TABLE_STATE_OPEN
        if session.has_left and is_open:
            return f"You have left the table, and your seat is free. Take one again with: {again}"
        if session.has_left:
            played = "a bot plays for you" if seat.table.stand_in else "your default moves are played"
            warning = " Unless you are back by the end, you are rated last." * seat.table.rated
            return f"You have left, and {played}.{warning} Come back with: {again}"
        return f"Your seat is kept{', and its clock runs on' * (not is_open)}. Come back with: {again}"

    async def _session(self, source: AsyncSeat | AsyncWatch, owner_token: str = "") -> Session:
        game = next(game for game in await self.client.describe_games() if game.name == source.table.game)
        self.set_patience(PATIENCE)
        invitation = shlex.join(["facedown", "play", safe_text(source.table.id), *self.flags])
        return Session(self.client, safe_message(game), source, invitation, owner_token)

    async def _after_the_end(self, session: Session, seat: AsyncSeat, saved: SavedSeat) -> bool:
        audit = await self._audit(seat, saved)  # first, since a record that fails outweighs every other check
        for line in (*check_lines(seat), *audit):
            self.console.print(safe_text(line), soft_wrap=not self.console.is_terminal)
        await session.show_new_rulings()
        remote = shlex.join([seat.table.id, *self.flags, "--token", f"@{saved.token_file}"])
        record = _short(saved.record) if saved.record.exists() else remote
        self.say(f"Check every move: {self.program} audit {record} --receipt {_short(saved.receipt)}")
        if seat.table.rated:
            self.say(f"Your rating:      {self.command('ratings', seat.ticket.player_id, *self.flags)}")
        if seat.table.state != TABLE_STATE_FINISHED or seat.table.tournament_id:
            return False
        self.say(f"Play again:       {self.command('play', seat.table.id, '--rematch')}")
        has_company = any(not player.bot and player.seat != seat.seat for player in seat.table.players)
        if has_company and on_terminal() and not session.has_left:
            return await wants_rematch(session, seat)
        with suppress(FacedownError):
            if rematch_id := (await self.client.get_table(seat.table.id, seat.ticket.token)).rematch_table_id:
                self.say(news_of((await self.client.get_table(rematch_id)).table, seat.ticket.player_id))
        return False

    async def _audit(self, seat: AsyncSeat, saved: SavedSeat) -> list[str]:
        """Saves the record, and gives the lines that say how its audit went."""
        try:
            write_private(saved.record, record := await seat.export())
            return list(verdict_lines(await seat.audit(record)))
        except (Refused, Unreachable) as error:
            return [f"Not checked: the moves and the later deals, which need the record. {error}"]

    def set_patience(self, seconds: float) -> None:
        connection = self.client.connection
        connection.timing = replace(connection.timing, patience=seconds)

    def command(self, *words: str) -> str:
        return shlex.join([self.program, *words])

    def say(self, text: str) -> None:
        self.console.print(safe_text(text), soft_wrap=True)


def _short(path: Path) -> str:
    """The path, quoted for a shell, with ~ for the home folder."""
    if path.is_relative_to(Path.home()):
        return "~/" + shlex.quote(str(path.relative_to(Path.home())))
    return shlex.quote(str(path))
