"""How Cosmic Poker is drawn."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text

from facedown.terminal.scene import Scene, seats_grid
from facedown.terminal.text import joined, labelled
from facedown.v1.cosmic_pb2 import CosmicSeat, CosmicView

PHASES = {"bet1": "first betting round", "bet2": "second betting round", "last-call": "last call"}


class CosmicDisplay:
    primer = (
        "Each hand you get eight cards: Attacks (numbers), Compromises (C) and Edicts. There is a betting "
        "round, a draw and a second betting round; then each seat shows five cards, and the best five takes "
        "the pot. From low to high: high card, pair, two pair, three of a kind, straight, full house, four "
        "of a kind, five of a kind. An Edict in a five counts as 0. A five with a Compromise cannot win, "
        "but each Compromise claims back half of your stake. In the windows between, anyone may play a "
        "power or an Edict. The seat with the most chips after the last hand wins."
    )

    def heading(self, scene: Scene) -> str:
        view = scene.update.view.cosmic
        phase = f"step {view.step}: {PHASES.get(view.phase, view.phase)}" if view.step else "over"
        return f"hand {view.hand_number} of {view.hands} · {phase}"

    def body(self, scene: Scene) -> list[RenderableType]:
        view = scene.update.view.cosmic
        numbers = ("Chips", "Bet", "Cards")
        seats = seats_grid("Power", *numbers, "", numbers=numbers)
        for seat in view.seats:
            counts = (str(seat.chips), str(seat.bet or ""), str(seat.hand_size or ""))
            style = "dim" if seat.folded or seat.out else ""
            seats.add_row(
                scene.seat_label(seat.seat), _power(scene, seat), *counts, _notes(scene, seat), style=style
            )
        best = _five(view.best_five, view.best_rank)
        rows = labelled(
            ("Pot", "" if scene.update.over else _pot(view)),
            ("In force", _in_force(scene, view)),
            ("Declared", joined(f"{play.seat} {play.text}" for play in view.pending)),
            *(_face_up(seat, scene.me) for seat in view.seats),
            *((f"Seen ({sight.seat or 'discards'})", _cards(sight.cards)) for sight in view.sights),
            ("Your hand", _cards(view.hand)),
            ("Your five", _cards(view.sealed_five)) if view.sealed_five else ("Best five", best),
        )
        return [seats, rows]

    def hint(self, scene: Scene, verb: str) -> str:
        view = scene.update.view.cosmic
        me = next(seat for seat in view.seats if seat.seat == scene.me)
        hints = {
            "call": f"costs {me.to_call}",
            "raise": "your total for this round",
            "draw": "swap the cards that you name for new ones",
            "show": "change your five" if me.five else "",
        }
        return hints.get(verb, "")


def _cards(cards: Iterable[str]) -> Text:
    styles = (
        Text(card, "bold" if card.isdigit() else "bold green" if card == "C" else "cyan") for card in cards
    )
    return joined(styles, " ")


def _five(cards: Iterable[str], rank: str) -> Text:
    return joined([_cards(cards), rank.replace("-", " ")])


def _face_up(seat: CosmicSeat, me: str) -> tuple[str, Text]:
    if seat.five:
        return f"{seat.seat} shows", _five(seat.five, seat.rank)
    return f"{seat.seat} held", _cards(() if seat.seat == me else seat.exposed)


def _power(scene: Scene, seat: CosmicSeat) -> Text:
    names = (scene.title(name) for name in (seat.power, seat.incarnation, seat.copy) if name)
    return Text(" + ".join(names), "strike" if seat.zapped else "")


def _notes(scene: Scene, seat: CosmicSeat) -> Text:
    view = scene.update.view.cosmic
    facts = {
        "deals": seat.seat == view.dealer and not view.winners,
        "out": seat.out,
        "folded": seat.folded,
        "all in": seat.all_in and not view.winners,
        "zapped": seat.zapped,
        f"drew {seat.drew}": seat.has_drawn and not seat.five and not seat.folded,
    }
    wins = Text("wins", "bold green") if seat.seat in view.winners else ""
    return joined(
        [wins, *(fact for fact, holds in facts.items() if holds), *map(scene.title, seat.marks)], ", "
    )


def _pot(view: CosmicView) -> Text:
    parts = (f"{pot.amount} for {' '.join(pot.eligible)}" for pot in view.pots) if len(view.pots) > 1 else ()
    return joined([Text(str(view.pot), "bold yellow"), *parts, Text(f"{view.deck_size} in the deck", "dim")])


def _in_force(scene: Scene, view: CosmicView) -> Text:
    low = Text("the lowest five wins", "bold red") if view.low_ball else ""
    return joined([low, "Sanity: no more Edicts" if view.sanity else "", scene.title(view.decree)])
