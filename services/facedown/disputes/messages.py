"""A dispute as a message."""

from facedown.disputes.rulings import History, Ruling
from facedown.disputes.store import Dispute
from facedown.table.state import Table
from facedown.v1 import audit_service_pb2 as pb
from facedown.wire.tables import table_message, timestamp


def dispute_message(dispute: Dispute, reported: bool, rulings: History, table: Table | None) -> pb.Dispute:
    message = pb.Dispute(
        table_id=dispute.table_id,
        create_time=timestamp(dispute.at),
        reported=reported,
        by_replaced_token=bool(dispute.replaced_token),
        state=pb.DISPUTE_STATE_RULED if rulings else pb.DISPUTE_STATE_OPEN,
        ruling=_ruling_message(rulings[-1]) if rulings else None,
        earlier_rulings=map(_ruling_message, rulings[:-1]),
        **dispute.model_dump(include={"id", "seat", "hand", "note"}),
    )
    if table:
        players = {player.seat: player for player in table_message(table).players}
        message.game, message.game_title = table.created.game, table.game_type.title
        message.names.update({seat: player.name for seat, player in players.items()})
        message.player_id = players[dispute.seat].player_id
    return message


def _ruling_message(ruling: Ruling) -> pb.Ruling:
    said = ruling.action.model_dump(include={"upheld", "note", "void_result"})
    return pb.Ruling(create_time=timestamp(ruling.at), **said)
