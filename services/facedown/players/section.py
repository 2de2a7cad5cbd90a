"""Players and outside accounts in a backup and in a rebuild."""

from contextlib import suppress

from facedown.players.events import LinkCodeMade
from facedown.players.fold import LINK_CODE_LASTS
from facedown.players.store import AccountStreams, PlayerStreams
from facedown.store.backup_file import Backup
from facedown.store.sections import Section, Tally
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog


class Players(Section):
    streams: PlayerStreams

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        """With where its link codes lead, unless they are too old."""
        await super().restore(stream_id, backup, tally)
        oldest = self.streams.clock(stream_id).now() - LINK_CODE_LASTS
        with suppress(BrokenLog):  # the rebuild that follows names it
            for action, at in map(self.streams.action_of, backup.entries(self.name, stream_id)):
                if isinstance(action, LinkCodeMade) and at > oldest:
                    await self.streams.point(action.link_hash, stream_id)

    async def rebuild(self, tally: Tally) -> None:
        """Also follows each hash chain, since a worker serves no player whose chain is broken."""
        await super().rebuild(tally)
        for player_id in await self.streams.ids():
            try:
                await self.streams.load(player_id)
            except BrokenLog as fault:
                tally.broken[self.name, player_id] = fault


def player_sections(servers: Servers) -> list[Section]:
    """Accounts come second, so that a backup has the account of each of its players."""
    return [Players("players", PlayerStreams(servers)), Section("accounts", AccountStreams(servers))]
