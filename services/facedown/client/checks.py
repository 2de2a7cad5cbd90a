"""What a seat can check from its updates alone: signatures, the commitment, keys, entropy, the first deal."""

from facedown.client.deal_checks import DealChecks
from facedown.client.errors import unfair
from facedown.client.rejoining import is_for, player_at
from facedown.client.tickets import Ticket
from facedown.table import fairness, keys
from facedown.v1.table_pb2 import Table, Update

KEY_NEWS = ("joined", "left", "removed", "rekeyed")  # the happenings with which a seat's key may change


def check_host_key(key: bytes) -> None:
    if not keys.is_valid(key):
        raise unfair("WEAK_KEY", "The host's key is not sound, so its signatures would prove nothing.")


def check_own_key(ticket: Ticket, table: Table) -> None:
    if player_at(table, ticket.seat).public_key != ticket.public_key:
        raise unfair("SEAT_KEY_CHANGED", "The table does not show the key that this seat sent.")


class HostChecks:
    """Takes every update of a table, in order. Each check raises Unfair if the host fails it."""

    def __init__(self, ticket: Ticket) -> None:
        check_host_key(ticket.host_key)
        self.deal = DealChecks(ticket)
        self.checked: list[str] = []  # set at the table's end
        self.seat_keys: dict[int, list[bytes]] = {}  # each seat's key, by the seq of the table that showed it
        self._ticket = ticket
        self._table = Table()

    def check_update(self, update: Update) -> None:
        if update.HasField("table"):
            self._check_pins(update.table)
        if update.signature or update.over:
            self.check_signature(update.seq, update.hash, update.signature)
        if update.over and fairness.commitment(update.table.secret) != self._ticket.commitment:
            raise unfair("WRONG_SECRET", "The secret that the host revealed is not the one it committed to.")
        self.deal.check_update(update)
        if update.HasField("table"):
            self._check_seat_keys(update)
        if update.over:
            self.checked = ["signatures", "commitment", *self.deal.checked]

    def check_signature(self, seq: int, head: bytes, signature: bytes) -> None:
        statement = fairness.head_statement(self._ticket.table_id, seq, head)
        if not keys.verifies(self._ticket.host_key, statement, signature):
            raise unfair("BAD_SIGNATURE", f"Event {seq} does not bear the host's signature.")

    def _check_pins(self, table: Table) -> None:
        if table.commitment != self._ticket.commitment:
            raise unfair("COMMITMENT_CHANGED", "The host has changed its commitment since this seat joined.")
        if table.host_key != self._ticket.host_key:
            raise unfair("KEY_CHANGED", "The host has changed this table's key since this seat joined.")

    def _check_seat_keys(self, update: Update) -> None:
        before, table = self._table, update.table
        if is_for(self._ticket, table) and not is_for(self._ticket, before):  # this ticket's own join
            check_own_key(self._ticket, table)
        announced = {each.seat for each in update.happenings if each.kind in KEY_NEWS}
        for player in table.players:
            if player.public_key == player_at(before, player.seat).public_key:
                continue
            if player.seat not in announced:
                message = f"The host has changed the key of {player.seat} without telling the table."
                raise unfair("SEAT_KEY_CHANGED", message)
            if player.public_key and not keys.is_valid(player.public_key):
                raise unfair(
                    "WEAK_KEY", f"The key of {player.seat} is not sound: anyone could sign under it."
                )
        self._table, self.seat_keys[update.seq] = table, [player.public_key for player in table.players]
