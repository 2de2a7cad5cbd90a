"""Reports of players and the admin's acts, as the commands print them."""

from collections.abc import Iterable

from google.protobuf.timestamp_pb2 import Timestamp
from rich.table import Table as Grid

from facedown.cli.output import plain
from facedown.terminal.text import labelled
from facedown.v1 import moderation_service_pb2 as pb
from facedown.v1.player_service_pb2 import Profile

DONE = {pb.SANCTION_KIND_MUTE: "muted", pb.SANCTION_KIND_BAN: "banned"}


def named(player: Profile) -> str:
    """The id comes first, since a name may imitate one."""
    return plain(f"{player.id} ({'deleted' if player.deleted else player.name})")


def act_line(act: pb.ModerationAct) -> str:
    done = DONE.get(act.kind, "sanctioned")
    span = f"until {minute(act.end_time)}" if act.HasField("end_time") else "for good"
    what = f"is no longer {done}" if act.lifts else f"{'is' if act.in_force else 'was'} {done} {span}"
    why = f": {act.reason}" if act.reason else "."
    return plain(f"{minute(act.create_time)}  {named(act.player)} {what}{why}")


def report_grid(report: pb.PlayerReport, texts: Iterable[pb.WrittenText] = ()) -> Grid:
    rows = (
        ("Report", report.id),
        ("Made", minute(report.create_time)),
        ("About", named(report.player)),
        ("By", named(report.reporter)),
        ("For", pb.ReportCategory.Name(report.category).removeprefix("REPORT_CATEGORY_").lower()),
        ("Note", report.note),
        ("Table", report.table_id),
        ("Closed", minute(report.close_time) if report.HasField("close_time") else ""),
        ("Resolution", report.resolution),
        *((each.kind.title(), each.text) for each in texts),
    )
    return labelled(*((plain(label), plain(value)) for label, value in rows))


def minute(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M} UTC"
