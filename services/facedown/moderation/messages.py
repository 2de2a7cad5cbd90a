"""Acts and reports as protobuf."""

from facedown.moderation.ids import player_of
from facedown.moderation.reports import Category, PlayerReport
from facedown.players.directory import Directory
from facedown.players.events import SanctionKind
from facedown.players.fold import Player, State
from facedown.players.messages import profile, profile_of
from facedown.players.sanctions import Act
from facedown.table.refusals import Refusal
from facedown.v1 import moderation_service_pb2 as pb
from facedown.wire.tables import timestamp

KINDS: dict[int, SanctionKind] = {pb.SANCTION_KIND_MUTE: "mute", pb.SANCTION_KIND_BAN: "ban"}
CATEGORIES: dict[int, Category] = {
    pb.REPORT_CATEGORY_CHAT: "chat",
    pb.REPORT_CATEGORY_NAME: "name",
    pb.REPORT_CATEGORY_CHEATING: "cheating",
    pb.REPORT_CATEGORY_STALLING: "stalling",
    pb.REPORT_CATEGORY_OTHER: "other",
}


def sanction_kind(kind: int) -> SanctionKind:
    if kind not in KINDS:
        raise Refusal("BAD_REQUEST", "A sanction is a mute or a ban.")
    return KINDS[kind]


def category(number: int) -> Category:
    if number not in CATEGORIES:
        raise Refusal("BAD_REQUEST", f"A report's category is one of: {', '.join(CATEGORIES.values())}.")
    return CATEGORIES[number]


def act_message(act: Act, state: State | None, now: int) -> pb.ModerationAct:
    action = act.action
    return pb.ModerationAct(
        id=action.act,
        player=profile(player_of(action.act), state),
        kind=pb.SanctionKind.Value(f"SANCTION_KIND_{action.sanction.upper()}"),
        lifts=action.lifts,
        reason=action.reason,
        create_time=timestamp(act.at),
        end_time=timestamp(act.ends) if act.ends else None,
        in_force=isinstance(state, Player) and state.sanction(action.sanction, now) == act,
    )


async def report_message(directory: Directory, report_id: str, report: PlayerReport) -> pb.PlayerReport:
    return pb.PlayerReport(
        id=report_id,
        player=await profile_of(directory, report.player),
        reporter=await profile_of(directory, report.reporter),
        category=pb.ReportCategory.Value(f"REPORT_CATEGORY_{report.category.upper()}"),
        note=report.note,
        table_id=report.table,
        create_time=timestamp(report.at),
        close_time=timestamp(report.closed_at) if report.closed_at else None,
        resolution=report.resolution,
    )
