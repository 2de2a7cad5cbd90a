"""What a seat can check without the record: signatures, the commitment, and the first deal."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from facedown.client.errors import unfair
from facedown.client.tickets import Ticket
from facedown.engine import Generator
from facedown.engine.games import GAMES
from facedown.table import fairness
from facedown.v1.games_pb2 import View
from facedown.v1.table_pb2 import Table, Update
from facedown.wire.games import read_options, view_message


class HostChecks:
    """Takes every update of a table, in order. Each check raises Unfair if the host fails it."""

    def __init__(self, ticket: Ticket) -> None:
        self._ticket = ticket
        self._first_view: View | None = None
        self._entropy_hashes: list[bytes] = []

    def check_update(self, update: Update) -> None:
        if update.HasField("table"):
            self._check_pins(update.table)
        if update.signature or update.over:
            self.check_signature(update.seq, update.hash, update.signature)
        if self._first_view is None and update.HasField("view"):
            self._first_view = update.view
        if update.over:
            self._check_ending(update.table)

    def _check_pins(self, table: Table) -> None:
        if table.commitment != self._ticket.commitment:
            raise unfair("COMMITMENT_CHANGED", "The host has changed its commitment since this seat joined.")
        if table.host_key != self._ticket.host_key:
            raise unfair("KEY_CHANGED", "The host has changed this table's key since this seat joined.")

    def pin_entropy_hashes(self, table: Table) -> None:
        """Pins each seat's entropy hash before this seat reveals, so that none can change afterwards."""
        self._entropy_hashes = self._entropy_hashes or [player.entropy_hash for player in table.players]

    def check_signature(self, seq: int, head: bytes, signature: bytes) -> None:
        statement = fairness.head_statement(self._ticket.table_id, seq, head)
        try:
            Ed25519PublicKey.from_public_bytes(self._ticket.host_key).verify(signature, statement)
        except (InvalidSignature, ValueError):
            raise unfair("BAD_SIGNATURE", f"Event {seq} does not bear the host's signature.") from None

    def _check_ending(self, table: Table) -> None:
        if fairness.commitment(table.secret) != self._ticket.commitment:
            raise unfair("WRONG_SECRET", "The secret that the host revealed is not the one it committed to.")
        if self._first_view is not None:
            self._check_entropies(table)
            self._check_first_deal(table, self._first_view)

    def _check_entropies(self, table: Table) -> None:
        seat, entropy = self._ticket.seat, self._ticket.entropy
        if entropy and not any(each.seat == seat and each.entropy == entropy for each in table.players):
            raise unfair("ENTROPY_IGNORED", "The host did not use this seat's entropy.")
        hashes = [player.entropy and fairness.commitment(player.entropy) for player in table.players]
        if self._entropy_hashes and hashes != self._entropy_hashes:
            raise unfair("ENTROPY_CHANGED", "A seat's entropy is not the one that it was bound to.")

    def _check_first_deal(self, table: Table, shown: View) -> None:
        kind = GAMES.get(table.game)
        if kind is None or table.rules_version > kind.latest_rules:
            return  # rules newer than this client: only a newer audit can deal them again
        generator = Generator(fairness.seed(table.secret, [player.entropy for player in table.players]))
        options = kind.read_options(read_options(table.game, table.options), "")
        game = kind(len(table.players), options, generator, table.rules_version)
        game.start()
        shown.DiscardUnknownFields()
        if view_message(table.game, game.view(self._ticket.seat)) != shown:
            raise unfair("WRONG_DEAL", "The first deal does not follow from the secret and the entropy.")
