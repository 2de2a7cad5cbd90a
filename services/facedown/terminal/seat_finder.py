"""Getting a seat: a new one, or the one that this user already has."""

from dataclasses import dataclass, replace
from getpass import getuser
from typing import Any

from facedown.client import AsyncClient, Refused
from facedown.table.fairness import commitment
from facedown.terminal.commands import UserError
from facedown.terminal.saved_seats import SavedSeat


@dataclass(frozen=True)
class SeatFinder:
    """Each method gives a seat that is saved on disk, and locked against other terminals."""

    client: AsyncClient
    remote: dict[str, Any]
    name: str | None

    async def join(self, table_id: str, owner_token: str = "") -> SavedSeat:
        name = _login_name() if self.name is None else self.name
        owner_token = owner_token or max((each.owner_token for each in SavedSeat.all(table_id)), default="")
        saved = SavedSeat((await self.client.join(table_id, name)).ticket, name, self.remote, owner_token)
        saved.rotate_receipt()  # an earlier player of this seat may have left one
        saved.save()
        saved.lock()
        return saved

    async def resume(self, table_id: str) -> SavedSeat | None:
        """A saved seat at that table whose token still works. If a name was given, it must match."""
        for saved in SavedSeat.all(table_id):
            if self.name in (None, saved.name) and saved.lock():
                try:
                    await self.client.get_table(table_id, saved.ticket.token)
                except Refused as refusal:
                    if refusal.reason != "WRONG_TOKEN":
                        raise
                    continue  # it left before the start or was removed, or its token was reissued
                saved.remote = self.remote
                saved.save()
                return saved
        return None

    async def by_token(self, table_id: str, token: str) -> SavedSeat:
        """If the seat was taken here under an older token, it keeps its entropy and receipt."""
        ticket = await self.client.ticket_for(table_id, token)
        fresh = SavedSeat(ticket, self.name or "", self.remote)
        players = (await self.client.get_table(table_id)).table.players
        bound = next(player.entropy_hash for player in players if player.seat == ticket.seat)
        same = (
            each
            for each in SavedSeat.all(table_id)
            if each.ticket.token == token or commitment(each.ticket.entropy) == bound
        )
        saved = next(same, fresh)
        if not saved.lock():
            raise UserError(f"{ticket.seat} is open in another terminal. Close that one first.")
        if saved is fresh:
            saved.rotate_receipt()
        saved.ticket, saved.remote = replace(saved.ticket, token=token), self.remote
        saved.save()
        return saved


def _login_name() -> str:
    try:
        return getuser()[:40]
    except (KeyError, OSError):
        return ""
