"""One run of `facedown play`, once it is known which table and which seat."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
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
from facedown.terminal.commands import UserError
from facedown.terminal.saved_seats import SavedSeat
from facedown.terminal.screens import run_session
from facedown.terminal.session import Session
from facedown.terminal.text import safe_message, safe_text
from facedown.v1.table_pb2 import TABLE_STATE_FINISHED, TABLE_STATE_OPEN

PATIENCE = 600  # seconds to keep trying a silent server during a game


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
        self._say(f"You are watching table {table_id}.")
        await run_session(await self._session(watch, owner_token), self.console)

    async def play(self, saved: SavedSeat, passing: Passing | None) -> None:
        try:
            seat = await self.client.resume(saved.ticket, receipt=saved.receipt, passing=passing)
        except BadReceipt:
            self._say(f"A new receipt begins. The damaged one is {saved.rotate_receipt()}")
            seat = await self.client.resume(saved.ticket, receipt=saved.receipt, passing=passing)
        session = await self._session(seat, saved.owner_token)
        again = self._command("play", seat.table.id)
        self._say(f"You are {seat.seat} at table {seat.table.id}.")
        try:
            await run_session(session, self.console)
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
        except Refused as refusal:
            if refusal.reason != "WRONG_TOKEN":
                raise
            if not session.has_left:
                raise UserError("The table's owner has freed your seat, or given it a new token.") from None
        if seat.latest.over:
            await self._after_the_end(seat, saved)
        elif session.has_left and seat.table.state == TABLE_STATE_OPEN:
            self._say("You have left the table.")
        elif session.has_left:
            self._say(f"You have left, and your default moves are played. Come back with: {again}")
        elif seat.table.state == TABLE_STATE_OPEN:
            self._say(f"Your seat is kept, but the game cannot start without you. Come back with: {again}")
        else:
            self._say(f"Your seat is kept, and its clock runs on. Come back with: {again}")

    async def _session(self, source: AsyncSeat | AsyncWatch, owner_token: str = "") -> Session:
        game = next(game for game in await self.client.describe_games() if game.name == source.table.game)
        connection = self.client.connection
        connection.timing = replace(connection.timing, patience=PATIENCE)
        invitation = shlex.join(["facedown", "play", safe_text(source.table.id), *self.flags])
        return Session(self.client, safe_message(game), source, invitation, owner_token)

    async def _after_the_end(self, seat: AsyncSeat, saved: SavedSeat) -> None:
        if not seat.latest.HasField("view"):
            return
        entropy = ", your entropy" if seat.ticket.entropy else ""
        self._say(f"Checked and sound: signatures, commitment{entropy} and first deal.")
        connection = self.client.connection
        connection.timing = replace(connection.timing, patience=0)
        with suppress(FacedownError):  # `facedown export` can fetch it later
            saved.write(saved.record, await seat.export())
        remote = shlex.join([seat.table.id, *self.flags, "--token", f"@{saved.token_file}"])
        record = _short(saved.record) if saved.record.exists() else remote
        self._say(f"Check every move: {self.program} audit {record} --receipt {_short(saved.receipt)}")
        if seat.table.state == TABLE_STATE_FINISHED:
            self._say(f"Play again:       {self._command('play', seat.table.id, '--rematch')}")

    def _command(self, *words: str) -> str:
        return shlex.join([self.program, *words])

    def _say(self, text: str) -> None:
        self.console.print(safe_text(text), soft_wrap=True)


def _short(path: Path) -> str:
    """The path, quoted for a shell, with ~ for the home folder."""
    if path.is_relative_to(Path.home()):
        return "~/" + shlex.quote(str(path.relative_to(Path.home())))
    return shlex.quote(str(path))
