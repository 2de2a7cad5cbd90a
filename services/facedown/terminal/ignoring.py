"""Whose chat a terminal hides."""

from dataclasses import dataclass, field

from facedown.client import AsyncClient
from facedown.v1.table_pb2 import Happening, Player, Table


@dataclass
class Ignoring:
    token: str = ""  # of the viewer's player, whose lists the host keeps
    players: set[str] = field(default_factory=set)  # the ids of those that are muted or blocked
    seats: set[str] = field(default_factory=set)  # muted for this run alone, for want of a player

    async def load(self, client: AsyncClient) -> None:
        if self.token:
            ignored = await client.list_ignored(self.token, ids_only=True)
            self.players = {each.id for each in (*ignored.muted, *ignored.blocked)}

    async def set_muted(self, client: AsyncClient, whom: Player, muted: bool) -> None:
        if self.token and whom.player_id:
            await client.set_muted(self.token, whom.player_id, muted)
            await self.load(client)
        elif muted:
            self.seats.add(whom.seat)
        else:
            self.seats.discard(whom.seat)

    def hides(self, happening: Happening, table: Table) -> bool:
        return happening.kind == "chat" and any(
            each.seat == happening.seat and self.has(each) for each in table.players
        )

    def has(self, whom: Player) -> bool:
        return whom.seat in self.seats or whom.player_id in self.players
