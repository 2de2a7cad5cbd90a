"""How any other game is drawn: from the piles and counters of its board."""

from rich.console import RenderableType
from rich.text import Text

from facedown.terminal.scene import Scene, seats_grid
from facedown.terminal.text import joined, labelled
from facedown.v1.games_pb2 import BoardItem

MOST_BACKS = 8  # more are shown as a number


class BoardDisplay:
    """Before the start there is no board, and it shows the seats alone."""

    primer = ""

    def heading(self, scene: Scene) -> str:
        return ""

    def body(self, scene: Scene) -> list[RenderableType]:
        items = [item for item in scene.update.view.board.items if item.WhichOneof("kind")]
        places = {each.seat: each for each in scene.table.outcome.places}
        seats = seats_grid("")
        for player in scene.table.players:
            own = [_labelled(item) for item in items if item.seat == player.seat]
            if place := places.get(player.seat):
                score = f", with {place.score:.12g}" if place.HasField("score") else ""
                own.insert(
                    0, Text(f"place {place.place}{score}", "bold green" if place.place == 1 else "bold")
                )
            seats.add_row(scene.seat_label(player.seat), joined(own))
        middle = [(item.label, _shown(item) or "yes") for item in items if not item.seat]
        return [seats, labelled(*middle)] if middle else [seats]

    def hint(self, scene: Scene, verb: str) -> str:
        return ""


def _labelled(item: BoardItem) -> Text:
    shown = _shown(item)
    return Text.assemble((item.label, "dim"), " ", shown) if shown else Text(item.label, "yellow")


def _shown(item: BoardItem) -> Text:
    if not item.HasField("pile"):
        return Text(item.counter, "bold")
    hidden = item.pile.face_down
    backs = f"{hidden} face down" if hidden > MOST_BACKS else " ".join("?" * hidden)
    return joined([Text(" ".join(item.pile.cards), "bold"), backs], " ") or Text("empty")
