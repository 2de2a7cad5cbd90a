"""Getting a seat: a new one, or the one that this user already has here or on another device."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from facedown.client import AsyncClient, Refused, Ticket
from facedown.client.rejoining import is_for
from facedown.terminal.errors import UserError
from facedown.terminal.saved_players import SavedPlayer, login_name, signed_in
from facedown.terminal.saved_seats import SavedSeat


@dataclass
class SeatFinder:
    """Each method that gives a seat has saved it on disk, and locked it against other terminals."""

    client: AsyncClient
    remote: dict[str, Any]
    name: str | None
    say: Callable[[str], None] = print
    given_player: str = ""  # a player's token, in place of the saved players
    anonymous: bool = False  # takes new seats and makes tables without a player
    sign: bool = True
    allow_missing_reveal: bool = True

    @property
    def _name(self) -> str:
        return login_name() if self.name is None else self.name

    async def known_player(self) -> str:
        """The token of this name's player, if it has one already."""
        if self.anonymous or self.given_player:
            return self.given_player
        saved = await signed_in(self.client, self._name)
        return saved.token if saved else ""

    async def player(self) -> str:
        """The token of this name's player, which is made if need be. Empty to play without one."""
        if (known := await self.known_player()) or self.anonymous:
            return known
        try:
            made = await self.client.create_player(self._name)
        except Refused as refusal:
            self.anonymous = True
            if refusal.reason == "UNIMPLEMENTED":
                self.sign = False
                self.say("This host is too old for players and signed moves, so you play without them.")
            elif self._name:
                self.say(f"You play without a player, since the host made none: {refusal}")
            return ""
        addresses = list(self.client.connection.addresses)
        return SavedPlayer(made.player.id, [self._name], addresses, made.token).save().token

    def player_of(self, ticket: Ticket) -> str:
        """The token of the seat's player, if this device has it."""
        saved = SavedPlayer.all(self.client.connection.addresses)
        tokens = (each.token for each in saved if each.player_id == ticket.player_id)
        return ticket.player_id and (self.given_player or next(tokens, ""))

    async def join(self, table_id: str, owner_token: str = "") -> SavedSeat:
        """A new seat, or the one that the player took on another device."""
        owner_token = owner_token or max((each.owner_token for each in SavedSeat.all(table_id)), default="")
        player = await self.player()
        if player and (seat := (await self.client.get_table(table_id, player)).seat):
            if not _is_open_elsewhere(table_id, seat):
                return await self.by_token(table_id, player)
            self.say(f"Your player has {seat} in another terminal, so this one joins without a player.")
            player = ""
        joined = await self.client.join(
            table_id,
            "" if player else self._name,
            player=player,
            sign=self.sign,
            allow_missing_reveal=self.allow_missing_reveal,
        )
        saved = SavedSeat(joined.ticket, self._name, self.remote, owner_token)
        saved.rotate_receipt()  # an earlier player of this seat may have left one
        saved.save()
        saved.lock()
        return saved

    async def resume(self, table_id: str) -> SavedSeat | None:
        """A saved seat at that table which is still this user's. A given name or player must match."""
        own = self.given_player and (await self.client.get_player(self.given_player)).player.id
        for saved in SavedSeat.all(table_id):
            if (
                self.name in (None, saved.name)
                and saved.ticket.player_id == (own or saved.ticket.player_id)
                and saved.lock()
            ):
                if ticket := await self._current(saved.ticket):
                    saved.ticket, saved.remote = ticket, self.remote
                    saved.save()
                    return saved
                saved.unlock()
        return None

    async def held_elsewhere(self, table_id: str) -> SavedSeat | None:
        """The seat that this name's player took on another device. It makes no player."""
        player = await self.known_player()
        if player and (await self.client.get_table(table_id, player)).seat:
            return await self.by_token(table_id, player)
        return None

    async def rematch(self, old: SavedSeat) -> SavedSeat:
        """A seat at the rematch of the old seat's table, for the same player."""
        player = self.player_of(old.ticket)
        made = await self.client.rematch(old.ticket.table_id, player or old.owner_token or old.ticket.token)
        same = replace(self, name=self.name or old.name or None, given_player=player)
        return await same.resume(made.table.id) or await same.join(made.table.id, made.owner_token)

    async def by_token(self, table_id: str, token: str) -> SavedSeat:
        """From a seat's token or its player's. A seat that was here before keeps its ticket and receipt."""
        ticket = await self.client.ticket_for(table_id, token)
        fresh = SavedSeat(ticket if self.sign else replace(ticket, private_key=b""), self._name, self.remote)
        table = (await self.client.get_table(table_id)).table
        same = (
            each
            for each in SavedSeat.all(table_id)
            if each.ticket.seat == ticket.seat
            and is_for(each.ticket, table)
            and (each.ticket.entropy or each.ticket.token == ticket.token)
        )
        saved = next(same, fresh)
        if not saved.lock():
            raise UserError(f"{ticket.seat} is open in another terminal. Close that one first.")
        if saved is fresh:
            saved.rotate_receipt()
        saved.ticket, saved.remote = replace(saved.ticket, token=ticket.token), self.remote
        saved.save()
        return saved

    async def _current(self, ticket: Ticket) -> Ticket | None:
        """With the token that works now. None if the seat was freed or reissued, or the device signed out."""
        try:
            seat = await self.client.resume(ticket, player=self.player_of(ticket))
        except Refused as refusal:
            if refusal.reason != "WRONG_TOKEN":
                raise
            return None
        # A player gets the same token when it takes a seat anew, so only the entropy shows that it has.
        return seat.ticket if not ticket.player_id or is_for(ticket, seat.table) else None


def _is_open_elsewhere(table_id: str, seat: str) -> bool:
    for saved in SavedSeat.all(table_id):
        if saved.ticket.seat == seat:
            if not saved.lock():
                return True
            saved.unlock()
    return False
