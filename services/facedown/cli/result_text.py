"""Results and ratings in words. The messages have been made safe for a terminal."""

from google.protobuf.timestamp_pb2 import Timestamp

from facedown.v1 import club_service_pb2 as pb
from facedown.v1.player_service_pb2 import Profile

PROVISIONAL = "A rating with ? is provisional."


def name_of(player: Profile) -> str:
    return "(deleted)" if player.deleted else player.name or "(unknown)"


def rating_text(entry: pb.LeaderboardEntry) -> str:
    return f"{entry.rating}{'?' if entry.provisional else ' '}"


def time_text(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M}"


def result_lines(result: pb.GameResult) -> list[str]:
    """A heading, and then each seat on a line of its own, so that no name can pass for another's place."""
    marks = ["rated" * result.rated, "VOID" * result.voided]
    heading = [time_text(result.end_time), ", ".join(filter(None, [result.game, *marks])), result.table_id]
    scores = {each.seat: f"score {each.score:g}" for each in result.outcome.places if each.HasField("score")}
    lines = ["  ".join(filter(None, heading))]
    for seat in sorted(result.seats, key=lambda each: each.place):
        who = name_of(seat.player) if seat.player.id else f"({seat.bot} bot)" if seat.bot else "(anonymous)"
        notes = ", ".join(filter(None, [seat.seat, scores.get(seat.seat), "gone" * seat.gone]))
        lines.append(f"  {seat.place}. {notes} · {who}")
    return lines
