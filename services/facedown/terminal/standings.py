"""A tournament in words, and its standings as a grid."""

from collections.abc import Sequence

from rich.table import Table as Grid
from rich.text import Text

from facedown.audit.verdicts import counted
from facedown.terminal.text import safe_text
from facedown.v1 import tournament_pb2 as pb

ENDINGS = {
    "completed": "The tournament is over.",
    "too-few-players": "The tournament has ended: too few players were left.",
    "cancelled": "The tournament was cancelled.",
    "not-started": "The tournament was never started.",
}
MARKS = {"out": "-", "playing": "...", "walkover": "w/o", "abandoned": "none"}
TIE_BREAKS = "Ties are broken by the opponents' mean points, and then by fewer byes."


def progress(tournament: pb.Tournament) -> str:
    if tournament.state == pb.TOURNAMENT_STATE_ENDED:
        return ENDINGS.get(tournament.end_reason, "The tournament has ended.")
    if tournament.state == pb.TOURNAMENT_STATE_OPEN:
        start = f"at {tournament.start_time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"
        when = start if tournament.HasField("start_time") else "at the organiser's word"
        return f"{counted(tournament.players, 'player')} signed up. It starts {when}."
    if tournament.HasField("next_round_time"):
        at = f"{tournament.next_round_time.ToDatetime():%H:%M:%S} UTC"
        return f"Round {tournament.round + 1} of {tournament.rounds} is drawn at {at}."
    waits = f": {counted(tournament.tables_pending, 'result')} to come" * bool(tournament.tables_pending)
    return f"Round {tournament.round} of {tournament.rounds}{waits}."


def standings_grid(
    standings: Sequence[pb.Standing], own: pb.Standing | None = None, ids: bool = False
) -> Grid:
    """`own` is marked, and added if it is further down."""
    own_id = own.player.id if own else ""
    rows = (
        [*standings, *[own] * all(each.player.id != own_id for each in standings)]
        if own and own_id
        else standings
    )
    grid = Grid("Rank", "Player", "Points", "Opponents", "Rounds", *["Id"] * ids, box=None, pad_edge=False)
    if ids:
        grid.columns[-1].no_wrap = True
    for each in rows:
        name = "(deleted)" if each.player.deleted else each.player.name or "You"
        cells = (
            str(each.rank),
            name + f" ({each.withdrawn})" * bool(each.withdrawn and not each.player.deleted),
            _points(each.points),
            _points(each.opponents_points),
            " ".join(map(_score, each.scores)),
            *[each.player.id] * ids,
        )
        grid.add_row(
            *(Text(safe_text(cell)) for cell in cells), style="bold" if each.player.id == own_id else ""
        )
    return grid


def _points(points: float) -> str:
    return f"{round(points, 2):g}"


def _score(score: pb.RoundScore) -> str:
    return _points(score.points) if score.kind == "played" else MARKS.get(score.kind, score.kind)
