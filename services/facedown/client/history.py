"""One history: every hash that the host gives a seat must be on the stream that the seat is shown."""

from collections.abc import Mapping

from facedown.client.errors import history_lost
from facedown.v1.table_pb2 import Update


class History:
    """Each method raises HistoryLost on a contradiction, and so does every call after it."""

    def __init__(self, earlier: Mapping[int, bytes]) -> None:
        """`earlier` has the hashes, by seq, that the seat was given before a restart."""
        self.hashes: list[bytes] = []  # of the updates so far, from the first
        self.earlier_seq = max(earlier, default=0)
        self._expected = dict(earlier)
        self._over = False

    def expect(self, seq: int, head: bytes) -> None:
        """Notes an acknowledged write or a signed head, whose update may have come or be yet to come."""
        if self._expected.setdefault(seq, head) != head:
            raise history_lost(seq)
        self._compare()

    def extend(self, update: Update, behind: bool) -> None:
        self.hashes.append(update.hash)
        self._over = update.over
        if self._expected.get(update.seq) == update.hash:
            del self._expected[update.seq]
        if update.seq in self._expected or not behind:
            self._compare()
        if not behind and update.seq < self.earlier_seq:
            raise history_lost(update.seq + 1)

    def _compare(self) -> None:
        for seq, head in sorted(self._expected.items()):
            if seq > len(self.hashes) and not self._over:
                return
            if self.hashes[seq - 1 : seq] != [head]:
                raise history_lost(seq)
            del self._expected[seq]
