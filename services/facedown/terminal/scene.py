"""One moment of a table as one viewer sees it, and the parts that every game's display shares."""

from dataclasses import dataclass
from typing import Protocol

from rich.console import RenderableType
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from facedown.v1 import table_pb2 as pb
from facedown.v1.games_pb2 import Game, Term

ABSENCES = {pb.PRESENCE_AWAY: " (away)", pb.PRESENCE_LEFT: " (left)"}
LONGEST_NAME = 16  # terminal columns


@dataclass(frozen=True)
class Scene:
    """Its messages have been through `safe_message`. `me` is empty for a spectator."""

    game: Game
    table: pb.Table
    update: pb.Update
    me: str

    def term(self, name: str) -> Term | None:
        return next((term for term in self.game.glossary if term.name == name), None)

    def title(self, name: str) -> str:
        return term.title if (term := self.term(name)) else name

    def seat_label(self, seat: str) -> Text:
        """A seat with its player, and an arrow if the table waits for it."""
        player = next(player for player in self.table.players if player.seat == seat)
        name = Text("(free)", "dim") if player.presence == pb.PRESENCE_FREE else Text(player.name)
        name.truncate(LONGEST_NAME, overflow="ellipsis")
        arrow = "▸" if any(each.seat == seat for each in self.update.waiting) else " "
        note = ABSENCES.get(player.presence, " (you)" if seat == self.me else "")
        style = "bold" if seat == self.me else ""
        return Text.assemble((arrow, "bold yellow"), f" {seat:<2} ", name, (note, "dim"), style=style)


class Display(Protocol):
    """How one game is drawn."""

    primer: str  # its rules in a paragraph or two

    def heading(self, scene: Scene) -> str: ...

    def body(self, scene: Scene) -> list[RenderableType]: ...

    def hint(self, scene: Scene, verb: str) -> str:
        """What a move means just now, or nothing."""


def seats_grid(*headers: str, numbers: tuple[str, ...] = ()) -> Grid:
    """The first column is for `Scene.seat_label`. Words may wrap, and numbers never do."""
    columns = (
        Column(header, justify="right", no_wrap=True)
        if header in numbers
        else Column(header, overflow="fold")
        for header in headers
    )
    return Grid(Column(no_wrap=True), *columns, box=None, pad_edge=False, header_style="dim")
