"""Playing at the tables that a queue or a tournament finds."""

from dataclasses import dataclass, replace
from typing import Any

from facedown.client import Passing, Refused
from facedown.client.finding import matched_table, next_table, was_missed
from facedown.client.rejoining import player_at
from facedown.terminal.errors import UserError
from facedown.terminal.runner import PATIENCE, Runner
from facedown.terminal.saved_players import one_at_a_time
from facedown.terminal.saved_seats import SavedSeat
from facedown.terminal.seat_finder import SeatFinder
from facedown.terminal.standings import progress, standings_grid
from facedown.v1.club_service_pb2 import WatchTournamentResponse
from facedown.v1.table_pb2 import PRESENCE_LEFT, TABLE_STATE_CLOSED, TABLE_STATE_FINISHED, Table

LEADERS = 10  # that are shown between rounds


@dataclass(frozen=True)
class Matches:
    runner: Runner
    finder: SeatFinder
    passing: Passing | None

    async def find_game(self, game: str, seats: int, **wishes: Any) -> SavedSeat | None:
        """Plays the game that is found. Gives its seat if the player then wants a rematch."""
        client, say, player = self.runner.client, self.runner.say, await self._player()

        def tell(waiting: int) -> None:
            self.runner.set_patience(PATIENCE)
            say(f"Looking for a game: {waiting} waiting, and a table takes {seats}. Ctrl-C stops.")

        while True:
            table_id = await matched_table(client.matchmake(game, seats, player, **wishes), tell)
            if (saved := await self._sit(table_id)) is None:
                continue
            if await self.runner.play(saved, self.passing, player):
                return saved
            table = await self._table(table_id)
            if not was_missed(table) or player_at(table, saved.ticket.seat).presence == PRESENCE_LEFT:
                return None
            say("Somebody did not come, so you go back to the front of the queue.")

    async def play_tournament(self, tournament_id: str) -> None:
        """Signs up, and plays each round until the end, or until the player quits at a table."""
        client, say, player = self.runner.client, self.runner.say, await self._player()
        if not (await client.get_tournament(tournament_id, player)).table_id:
            await client.join_tournament(tournament_id, player)
        past: set[str] = set()
        latest, told = WatchTournamentResponse(), ""

        def tell(response: WatchTournamentResponse) -> None:
            nonlocal told
            self.runner.set_patience(PATIENCE)
            latest.CopyFrom(response)
            if told != (told := progress(response.tournament)):
                say(told)
                if response.tournament.round and not response.tournament.tables_pending:
                    self.runner.console.print(standings_grid(response.standings[:LEADERS], response.own))

        while table_id := await next_table(client.watch_tournament(tournament_id, player), past, tell):
            past.add(table_id)
            if saved := await self._sit(table_id):
                await self.runner.play(saved, self.passing, player)
                if (await self._table(table_id)).state not in (TABLE_STATE_FINISHED, TABLE_STATE_CLOSED):
                    again = self.runner.command("play", tournament_id, "--tournament", *self.runner.flags)
                    return say(f"To go on with the tournament: {again}")
        if why := latest.own.withdrawn if latest.HasField("own") else "left":
            say(f"You are out of the tournament ({why}).")
        return None

    async def _player(self) -> str:
        async with one_at_a_time():
            if player := await self.finder.player():
                return player
        raise UserError("This needs a player. Sign in with 'facedown profile sign-in'.")

    async def _sit(self, table_id: str) -> SavedSeat | None:
        """None if the table has closed meanwhile."""
        player = await self._player()
        async with one_at_a_time():
            try:
                finder = replace(self.finder, given_player=player)
                return (
                    await finder.resume(table_id)
                    or await finder.held_elsewhere(table_id)
                    or await finder.join(table_id)
                )
            except Refused as refusal:
                if refusal.reason != "TABLE_ENDED":
                    raise
                return None

    async def _table(self, table_id: str) -> Table:
        self.runner.set_patience(PATIENCE)
        return (await self.runner.client.get_table(table_id)).table
