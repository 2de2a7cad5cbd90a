"""The client: every call, and taking a seat."""

import secrets
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path

from grpc import StatusCode

from facedown.client.calls import Calls
from facedown.client.checks import check_host_key, check_own_key
from facedown.client.errors import Refused
from facedown.client.finding import matched_table, next_table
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

    async def find_game(
        self,
        game: str,
        seats: int,
        player: str,
        *,
        preset: str = "",
        rated: bool = False,
        bots_after_seconds: int = 0,
        receipt: Path | None = None,
        passing: Passing | None = PASSING,
        on_waiting: Callable[[int], object] = lambda waiting: None,
    ) -> AsyncSeat:
        """Wait for opponents, and give the seat once its cards are dealt. `player` is a player's token.

        If somebody does not come, it goes back to the front of the queue.
        """
        while True:
            search = self.matchmake(
                game, seats, player, preset=preset, rated=rated, bots_after_seconds=bots_after_seconds
            )
            if seat := await self._dealt_seat(
                await matched_table(search, on_waiting), player, receipt, passing
            ):
                return seat

    async def tournament_seats(
        self,
        tournament_id: str,
        player: str,
        *,
        receipts: Path | None = None,
        passing: Passing | None = PASSING,
    ) -> AsyncGenerator[AsyncSeat]:
        """The player's seat in each round, once its cards are dealt, until the end or until it is out.

        `receipts` is a folder, in which each seat keeps TABLE_ID.jsonl.
        """
        past: set[str] = set()
        while table_id := await next_table(self.watch_tournament(tournament_id, player), past):
            past.add(table_id)
            if seat := await self._dealt_seat(
                table_id, player, receipts and receipts / f"{table_id}.jsonl", passing
            ):
                yield seat

    async def _dealt_seat(
        self, table_id: str, player: str, receipt: Path | None, passing: Passing | None
    ) -> AsyncSeat | None:
        """None if the table closes first. The seat starts afresh, so its caller misses no update."""
        try:
            waiting = await self.join(table_id, receipt=receipt, passing=None, player=player)
        except Refused as refusal:
            if refusal.reason != "TABLE_ENDED":
                raise
            return None
        async with aclosing(waiting.updates()) as updates:
            async for update in updates:
                if update.HasField("view"):
                    break
        if waiting.latest.HasField("view"):
            return AsyncSeat(self, waiting.ticket, waiting.table, receipt, passing, player)
        if receipt:
            receipt.unlink()
        return None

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
