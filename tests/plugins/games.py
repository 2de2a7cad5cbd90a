"""Small games, sound and broken, for the tests to install."""

from typing import Literal

from facedown.engine import (
    Choice,
    Game,
    Happening,
    Label,
    Lexicon,
    Move,
    Options,
    Pick,
    Place,
    Setup,
    Step,
    Turn,
)


class HighCard(Game):
    """Uses nothing that came after the first release, and has attributes with the likeliest names."""

    name = "high-card"
    title = "High Card"
    summary = "Everyone turns a card up. The highest wins."
    seat_counts = range(2, 4)
    lexicon = Lexicon(("show",), map(str, range(1, 10)), {})
    options_type = Options
    setup_type = Setup

    def start(self, setup=None):
        deck = self.generator.dice("deal").shuffled("123456789")
        self.cards = dict(zip(self.seats, setup.hands if setup and setup.hands else deck, strict=False))
        self.board, self.outcome, self.ledger, self.bots = {}, None, None, None
        self.waiting = dict.fromkeys(self.seats, Turn(1))
        return Step([])

    def play(self, seat, move):
        self.board[seat] = self.cards[seat]
        del self.waiting[seat]
        story = [Happening("showed", f"{seat} shows {self.cards[seat]}.", seat)]
        return Step(story, {"winners": [max(self.seats, key=self.cards.get)]} if self.over else None)

    def public_view(self):
        return {"shown": dict(self.board), "deck_size": 9 - len(self.seats)}

    def private_view(self, seat):
        return {"hand": [self.cards[seat]]}

    def position(self):
        return {"seats": [{"hand": [card]} for card in self.cards.values()]}

    def _offer(self, seat):
        return (Choice("show"),), Move("show")


def variant(name, **changes):
    """Found under its name with underscores, so that it can be pickled."""
    own_name = name.replace("-", "_")
    globals()[own_name] = type(own_name, (HighCard,), {"name": name, "__module__": __name__, **changes})


def fails(*_):
    raise KeyError("a secret card")


class PairOptions(Options):
    pair: tuple[int, int] = (1, 2)


variant("bad-play", play=fails)
variant("bad-view", private_view=fails)
variant("bad-board", describe_board=fails)
variant("bad-check", check=fails)
variant("bad-places", final_places=lambda self, result: [Place("p1", 1), Place("p2", 3)])
variant("bad-bots", bots_path="no_such_module:BOTS")
variant("bad-title", title=7)
variant("bad-options", options_type=PairOptions)
variant("bad-seats", seat_counts=range(2, 200))
variant("cosmic")
variant("other")


class RichOptions(Options):
    stakes: Literal["low", "high"] = "low"
    motto: str = ""
    limit: int | None = None
    rake: float = 0.5
    jokers: list[str] = ["red"]  # noqa: RUF012
    open_hands: bool = False


HOSTILE = "<img src=x onerror=alert(1)>[red]\x1b[2J"

# Its name is also a class of the page's style sheets.
variant("seat", title="Seat", options_type=RichOptions, verb_labels={"show": Label(HOSTILE, HOSTILE)})


SWAP = Choice("show", (Pick("take", "card", ("7", "9")), Pick("give", "card", ("7", "8"))))

variant(
    "swap",
    private_view=lambda self, seat: {"hand": ["6", "7", "8"]},
    _offer=lambda self, seat: ((SWAP,), Move("show", {"take": ("7",), "give": ("7",)})),
)


class Unfinished(Game):
    name = "unfinished"
