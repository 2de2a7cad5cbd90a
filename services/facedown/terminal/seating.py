"""Getting a seat: a new one, or the one that this user already has."""

from dataclasses import dataclass, replace
from getpass import getuser
from typing import Any

from facedown.client import AsyncClient, Refused
from facedown.table.fairness import commitment
from facedown.terminal.commands import Cannot
from facedown.terminal.kept import KeptSeat


@dataclass(frozen=True)
class Seating:
    """Each method gives a seat that is saved, and that no other terminal has."""

    client: AsyncClient
    remote: dict[str, Any]
    name: str | None

    async def new(self, table_id: str, owner_token: str = "") -> KeptSeat:
        name = _login_name() if self.name is None else self.name
        owner_token = owner_token or max((each.owner_token for each in KeptSeat.all(table_id)), default="")
        kept = KeptSeat((await self.client.join(table_id, name)).ticket, name, self.remote, owner_token)
        kept.set_receipt_aside()  # of somebody who had this seat and left before the start
        kept.save()
        kept.take()
        return kept

    async def again(self, table_id: str) -> KeptSeat | None:
        """A kept seat with the name that was asked for, if any was."""
        for kept in KeptSeat.all(table_id):
            if self.name in (None, kept.name) and kept.take():
                try:
                    await self.client.get_table(table_id, kept.ticket.token)
                except Refused as refusal:
                    if refusal.reason != "WRONG_TOKEN":
                        raise
                    continue  # it left before the start or was removed, or its token was reissued
                kept.remote = self.remote
                kept.save()
                return kept
        return None

    async def by_token(self, table_id: str, token: str) -> KeptSeat:
        """If the seat was taken here under an older token, its entropy and receipt go on."""
        ticket = await self.client.ticket_for(table_id, token)
        fresh = KeptSeat(ticket, self.name or "", self.remote)
        players = (await self.client.get_table(table_id)).table.players
        bound = next(player.entropy_hash for player in players if player.seat == ticket.seat)
        same = (
            each
            for each in KeptSeat.all(table_id)
            if each.ticket.token == token or commitment(each.ticket.entropy) == bound
        )
        kept = next(same, fresh)
        if not kept.take():
            raise Cannot(f"{ticket.seat} is open in another terminal. Close that one first.")
        if kept is fresh:
            kept.set_receipt_aside()
        kept.ticket, kept.remote = replace(kept.ticket, token=token), self.remote
        kept.save()
        return kept


def _login_name() -> str:
    try:
        return getuser()[:40]
    except (KeyError, OSError):
        return ""
