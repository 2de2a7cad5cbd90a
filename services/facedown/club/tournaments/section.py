"""Tournaments in a backup and in a rebuild."""

from facedown.club.matchmaking.places import InTournament
from facedown.club.matchmaking.store import Queues, Stored
from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.store import TournamentStreams
from facedown.store.sections import Section, Tally
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog


class TournamentSection(Section):
    streams: TournamentStreams

    def __init__(self, servers: Servers) -> None:
        super().__init__("tournaments", TournamentStreams(servers))

    async def rebuild(self, tally: Tally) -> None:
        """Also follows each hash chain, puts each tournament in its players' lists, and engages them."""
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
                await self._engage(tournament_id, state)

    async def _engage(self, tournament_id: str, state: Tournament) -> None:
        """Those of its last round whom it still holds, unless they have an engagement. No backup has any."""
        drawn = state.rounds[-1].players if state.rounds else set()
        if held := [each for each in drawn if state.awaits_draw(each) or state.table_of(each)]:
            engagement = InTournament(tournament=tournament_id, seq=state.seq)
            await Queues(self.streams.servers).engage(dict.fromkeys(held, Stored(None, b"")), engagement)
