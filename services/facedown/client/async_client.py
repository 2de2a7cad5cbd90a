"""The client: every call, and taking a seat."""

import secrets
from pathlib import Path

from grpc import StatusCode

from facedown.client.calls import Calls
from facedown.client.errors import Refused
from facedown.client.passing import Passing
from facedown.client.seat import AsyncSeat
from facedown.client.tickets import Ticket
from facedown.table import fairness

PASSING = Passing()


class AsyncClient(Calls):
    async def join(
        self, table_id: str, name: str = "", *, receipt: Path | None = None, passing: Passing | None = PASSING
    ) -> AsyncSeat:
        """Take the first free seat, with entropy drawn after the commitment was seen."""
        if receipt:
            receipt.touch(mode=0o600, exist_ok=False)  # so that a bad path fails before a seat is taken
        try:
            table = (await self.get_table(table_id)).table
            entropy = secrets.token_bytes(32)
            joined = await self.join_table(table_id, name, fairness.commitment(entropy), table.commitment)
        except BaseException:
            if receipt:
                receipt.unlink()
            raise
        ticket = Ticket(table_id, joined.seat, joined.token, table.commitment, table.host_key, entropy)
        return AsyncSeat(self, ticket, joined.table, receipt, passing)

    async def resume(
        self, ticket: Ticket, *, receipt: Path | None = None, passing: Passing | None = PASSING
    ) -> AsyncSeat:
        """Take the seat again after a restart. The receipt is continued, and the log must match it."""
        table = (await self.get_table(ticket.table_id, ticket.token)).table
        return AsyncSeat(self, ticket, table, receipt, passing)

    async def ticket_for(self, table_id: str, token: str) -> Ticket:
        """A ticket from a seat's token alone. It trusts the commitment and key that the host shows now."""
        found = await self.get_table(table_id, token)
        if not found.seat:
            raise Refused(StatusCode.PERMISSION_DENIED, "NOT_ALLOWED", "That is not a seat's token.")
        return Ticket(table_id, found.seat, token, found.table.commitment, found.table.host_key)
