"""What a seat's player must be told at once: changes that the rules allow, but that concern its trust."""

import logging
from collections.abc import Iterator

from facedown.client.rejoining import player_at
from facedown.client.tickets import Ticket
from facedown.v1.audit_service_pb2 import Remark
from facedown.v1.table_pb2 import Table, Update

SENTENCES = {
    "entropy-left-out": (
        "Your entropy was left out of the deal: the host says that it did not come in time. "
        "A host that only claims so can choose among deals."
    ),
    "rekeyed": (
        "Your seat's key was changed, and not by this device. If none of your devices did it, "
        "somebody else can move for you. Your next move here sets this device's key again."
    ),
    "rotated": "Your seat's token was replaced: one of your devices signed the others out, or a ban ended.",
    "reissued": "The table's owner has given your seat a new token.",
}

logger = logging.getLogger("facedown.client")


def remarks_on(update: Update, before: Table, ticket: Ticket) -> Iterator[Remark]:
    """`before` is the table as the update found it."""
    kinds = [each.kind for each in update.happenings if each.seat == ticket.seat]
    kinds = [kind for kind in kinds if kind in ("rotated", "reissued")]
    if update.HasField("table"):
        was, now = player_at(before, ticket.seat), player_at(update.table, ticket.seat)
        if now.entropy_left_out and not was.entropy_left_out:
            kinds.append("entropy-left-out")
        is_rekeyed = any(each.kind == "rekeyed" for each in update.happenings)
        if is_rekeyed and was.public_key == ticket.public_key != now.public_key:
            kinds.append("rekeyed")
    for kind in kinds:
        yield Remark(kind=kind, seq=update.seq, text=SENTENCES[kind], seats=[ticket.seat])


def log_remark(remark: Remark) -> None:
    logger.warning("%s, event %d: %s", remark.seats[0], remark.seq, remark.text)
