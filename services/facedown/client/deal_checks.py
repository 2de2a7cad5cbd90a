"""Whether the deal came from the host's secret and from all the entropy that it should have."""

from facedown.client.errors import unfair
from facedown.client.rejoining import player_at
from facedown.client.tickets import Ticket
from facedown.engine import Generator
from facedown.engine.games import GAMES
from facedown.table import fairness
from facedown.v1.games_pb2 import View
from facedown.v1.table_pb2 import TABLE_STATE_OPEN, Table, Update
from facedown.wire.games import read_options, read_view, view_message


class DealChecks:
    """Takes every update of a table, in order. Raises Unfair."""

    def __init__(self, ticket: Ticket) -> None:
        self.checked: list[str] = []  # set at the table's end
        self.reveal_was_acknowledged = False  # by the call's reply, or on the stream
        self._ticket = ticket
        self._bound: Table | None = None  # the table when it was first full, and so before this seat revealed
        self._first_view: View | None = None

    def check_update(self, update: Update) -> None:
        if any(each.kind == "revealed" and each.seat == self._ticket.seat for each in update.happenings):
            self.reveal_was_acknowledged = True
        if self._first_view is None and update.HasField("view"):
            self._first_view = update.view
        if not update.HasField("table") or update.table.state == TABLE_STATE_OPEN:
            return
        table, self._bound = update.table, self._bound or update.table
        if self._first_view is None:
            return
        has_own = self._check_own_entropy(table)
        _check_entropies(self._bound, table)
        if update.over:
            is_dealt_again = self._check_first_deal(table, self._first_view)
            self.checked = ["own entropy"] * has_own + ["first deal"] * is_dealt_again

    def _check_own_entropy(self, table: Table) -> bool:
        """Says whether the deal has entropy that this device drew."""
        ticket, mine = self._ticket, player_at(table, self._ticket.seat)
        if not ticket.entropy:
            return False
        if mine.entropy_left_out and ticket.allow_missing_reveal and not self.reveal_was_acknowledged:
            return False
        if mine.entropy != ticket.entropy:
            raise unfair("ENTROPY_IGNORED", "The host did not use this seat's entropy.")
        return True

    def _check_first_deal(self, table: Table, shown: View) -> bool:
        """False if this client lacks the game or its newer rules: only an audit with them can deal again."""
        kind = GAMES.get(table.game)
        if kind is None or table.rules_version > kind.latest_rules:
            return False
        generator = Generator(fairness.seed(table.secret, [player.entropy for player in table.players]))
        options = kind.read_options(read_options(table.game, table.options), "")
        game = kind(len(table.players), options, generator, table.rules_version)
        game.start()
        shown.DiscardUnknownFields()
        if read_view(view_message(table.game, game.view(self._ticket.seat))) != read_view(shown):
            raise unfair("WRONG_DEAL", "The first deal does not follow from the secret and the entropy.")
        return True


def _check_entropies(bound: Table, table: Table) -> None:
    senders = [player for player in bound.players if player.entropy_hash]
    may_miss = not bound.strict_deal and all(player.allow_missing_reveal for player in senders)
    due = [
        b"" if may_miss and player_at(table, player.seat).entropy_left_out else player.entropy_hash
        for player in bound.players
    ]
    if [player.entropy and fairness.commitment(player.entropy) for player in table.players] != due:
        raise unfair("ENTROPY_CHANGED", "A seat's entropy is not the one that it was bound to.")
