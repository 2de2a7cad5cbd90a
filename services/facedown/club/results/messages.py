"""Results as protobuf."""

from facedown.club.results.entries import Numbered, Result
from facedown.v1 import club_service_pb2 as pb
from facedown.wire.tables import timestamp


def result_message(seq: int, result: Result, shows_table: bool, voided: bool = False) -> pb.GameResult:
    """Each seat's profile has only its id."""
    message = pb.GameResult(
        seq=seq,
        table_id=result.table if shows_table else "",
        game=result.game,
        voided=voided,
        rated=result.rated,
        end_time=timestamp(result.ended_at),
        last_hash=bytes.fromhex(result.hash),
        listed=result.listed,
        open_record=result.open_record,
    )
    for each, standing in zip(result.seats, result.standing(), strict=True):
        message.outcome.places.add(seat=each.seat, place=each.place, score=each.score)
        seat = message.seats.add(
            seat=each.seat, bot=each.bot, gone=bool(each.gone), place=standing if result.rated else each.place
        )
        if each.player:
            seat.player.id = each.player
    return message


def entry_message(entry: Numbered) -> pb.ResultEntry:
    """For the host alone. It never changes: whether a result is void is told by other entries."""
    seq, digest, item = entry
    message = pb.ResultEntry(seq=seq, hash=digest, time=timestamp(item.at))
    if isinstance(item, Result):
        message.result.CopyFrom(result_message(seq, item, shows_table=True))
    else:
        message.void.CopyFrom(pb.ResultVoid(table_id=item.table, game=item.game, voided=item.voided))
    return message
