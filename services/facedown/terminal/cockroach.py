"""How Cockroach Poker is drawn."""

from collections import Counter
from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text

from facedown.terminal.scene import Scene, seats_grid
from facedown.terminal.text import joined, labelled
from facedown.wire.games import read_view


class CockroachDisplay:
    primer = (
        "Offer a card face down to another seat and claim a rank, truly or not: 'offer p3 K as 7'. "
        "That seat may accept the claim or reject it. If it is right, whoever made the claim takes the card "
        "face up; if it is wrong, it takes the card itself. Or it may peek, and pass the card on with a "
        "claim of its own, to a seat that has not seen it. The first seat with too many face-up cards of one "
        "rank loses, and all the others win."
    )

    def heading(self, scene: Scene) -> str:
        return f"{scene.table.options.cockroach.losing_count} of a rank loses"

    def body(self, scene: Scene) -> list[RenderableType]:
        view, losing = read_view(scene.update.view), scene.table.options.cockroach.losing_count
        seats = seats_grid("Cards", "Face up", numbers=("Cards",))
        for seat in view["seats"]:
            lost = Text("loses", "bold red") if seat["seat"] == view["loser"] else ""
            taken = joined([_ranks(seat["face_up"], losing), lost])
            seats.add_row(scene.seat_label(seat["seat"]), str(seat["hand_size"]), taken)
        claims = (
            Text.assemble(f"{leg['seat']} to {leg['target']} ", (f'"{leg["claim"]}"', "bold"))
            for leg in view["chain"]
        )
        card = Text.assemble("it is ", (view["card"], "bold magenta")) if view["card"] else ""
        hand = _ranks(view["hand"]) or ("empty" if scene.me else "")
        return [seats, labelled(("On offer", joined([joined(claims, ", then "), card])), ("Your hand", hand))]

    def hint(self, scene: Scene, verb: str) -> str:
        chain = read_view(scene.update.view)["chain"]
        claim = chain[-1]["claim"] if chain else ""
        hints = {
            "accept": f"say that it is {claim}",
            "reject": f"say that it is not {claim}",
            "peek": "look at it, then pass it on",
        }
        return hints.get(verb, "")


def _ranks(cards: Iterable[str], losing: int | None = None) -> Text:
    """Face up, a rank that is close to losing stands out."""
    groups = []
    for rank, count in Counter(cards).items():
        danger = (
            {0: "bold white on red", 1: "bold red", 2: "yellow"}.get(losing - count, "") if losing else "bold"
        )
        groups.append(Text(_copies(rank, count), danger))
    return joined(groups, "  ")


def _copies(rank: str, count: int) -> str:
    """A long rank gets a count. A short one is repeated, since two numbers side by side would confuse."""
    return (
        f"{rank}\N{MULTIPLICATION SIGN}{count}" if count > 1 and len(rank) > 2 else " ".join([rank] * count)
    )
