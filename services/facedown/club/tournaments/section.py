"""Tournaments in a backup and in a rebuild."""

from facedown.club.tournaments.store import TournamentStreams
from facedown.store.sections import Section, Tally
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog


class TournamentSection(Section):
    streams: TournamentStreams

    def __init__(self, servers: Servers) -> None:
        super().__init__("tournaments", TournamentStreams(servers))

    async def rebuild(self, tally: Tally) -> None:
        """Also follows each hash chain, and puts each tournament in its players' lists."""
        await super().rebuild(tally)
        for tournament_id in await self.streams.ids():
            try:
                state = (await self.streams.load(tournament_id)).state
            except BrokenLog as fault:
                tally.broken[self.name, tournament_id] = fault
                continue
            if state:
                for player_id in filter(None, {state.created.organiser, *state.players}):
                    await self.streams.note(player_id, tournament_id, state.created_at)
