"""The client: every call, and taking a seat."""

import secrets
from dataclasses import replace
from pathlib import Path

from grpc import StatusCode

from facedown.client.calls import Calls
from facedown.client.checks import check_host_key, check_own_key
from facedown.client.errors import Refused
from facedown.client.passing import Passing
from facedown.client.rejoining import PLAYER_TOKEN_PREFIX, is_for, player_at, rejoin, with_current_token
from facedown.client.seat import AsyncSeat
from facedown.client.tickets import Ticket, new_private_key
from facedown.table import fairness
from facedown.v1.table_pb2 import Table

PASSING = Passing()


class AsyncClient(Calls):
    async def join(
        self,
        table_id: str,
        name: str = "",
        *,
        receipt: Path | None = None,
        passing: Passing | None = PASSING,
        player: str = "",
        sign: bool | None = None,
        allow_missing_reveal: bool | None = None,
    ) -> AsyncSeat:
        """Take the first free seat, with entropy drawn after the commitment was seen.

        `player` is a player's token. It gets the seat that it has already, if any, and both `sign` and
        `allow_missing_reveal` are then true unless they are given.
        """
        sign = bool(player) if sign is None else sign
        allow = bool(player) if allow_missing_reveal is None else allow_missing_reveal
        if receipt:
            receipt.touch(mode=0o600, exist_ok=False)  # so that a bad path fails before a seat is taken
        try:
            ticket, table = await self._take_seat(table_id, name, player, sign, allow)
        except BaseException:
            if receipt:
                receipt.unlink()
            raise
        return AsyncSeat(self, ticket, table, receipt, passing, player)

    async def resume(
        self,
        ticket: Ticket,
        *,
        receipt: Path | None = None,
        passing: Passing | None = PASSING,
        player: str = "",
    ) -> AsyncSeat:
        """Take the seat again after a restart. The receipt is continued, and the log must match it.

        With its `player`'s token, the seat outlives a replacement of the ticket's token.
        """
        try:
            table = (await self.get_table(ticket.table_id, ticket.token)).table
        except Refused as refusal:
            if refusal.reason != "WRONG_TOKEN" or not player:
                raise
            ticket = await with_current_token(self.connection, ticket, player)
            table = (await self.get_table(ticket.table_id, ticket.token)).table
        return AsyncSeat(self, ticket, table, receipt, passing, player)

    async def ticket_for(self, table_id: str, token: str) -> Ticket:
        """A ticket from a seat's token alone, or its player's.

        It trusts the commitment and key that the host shows now. It signs if the seat does.
        """
        if token.startswith(PLAYER_TOKEN_PREFIX):
            token = (await rejoin(self.connection, table_id, token)).token
        found = await self.get_table(table_id, token)
        if not found.seat:
            raise Refused(StatusCode.PERMISSION_DENIED, "NOT_ALLOWED", "That is not a seat's token.")
        table, seated = found.table, player_at(found.table, found.seat)
        key = seated.public_key and new_private_key()
        return Ticket(
            table_id, found.seat, token, table.commitment, table.host_key, b"", key, seated.player_id
        )

    async def _take_seat(
        self, table_id: str, name: str, player: str, sign: bool, allow_missing_reveal: bool
    ) -> tuple[Ticket, Table]:
        if sign and not player:
            await self.describe_sign_in()  # refused by a host that is too old for keys, and would ignore one
        seen = (await self.get_table(table_id)).table
        check_host_key(seen.host_key)
        entropy, key = secrets.token_bytes(32), new_private_key() if sign else b""
        ticket = Ticket(
            table_id, "", "", seen.commitment, seen.host_key, entropy, key, "", allow_missing_reveal
        )
        joined = await self.join_table(
            table_id,
            name,
            fairness.commitment(entropy),
            seen.commitment,
            player=player,
            public_key=ticket.public_key,
            allow_missing_reveal=allow_missing_reveal,
        )
        player_id = player_at(joined.table, joined.seat).player_id
        ticket = replace(ticket, seat=joined.seat, token=joined.token, player_id=player_id)
        if joined.rejoined and not is_for(
            ticket, joined.table
        ):  # a retry of this very join keeps its entropy
            return replace(ticket, entropy=b"", allow_missing_reveal=False), joined.table
        check_own_key(ticket, joined.table)
        return ticket, joined.table
