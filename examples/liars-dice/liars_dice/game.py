"""The rules: raise the bid on everyone's hidden dice, or challenge it. The last seat with dice wins."""

from typing import Any

from facedown.engine import (
    BadSetup,
    Board,
    Choice,
    Dice,
    Game,
    Happening,
    LegalMove,
    Lexicon,
    Move,
    Pick,
    Place,
    Range,
    Result,
    Reveals,
    Seat,
    Step,
    Turn,
    View,
    ranked,
)
from liars_dice import display
from liars_dice.options import DiceOptions, DiceSetup

FACES = ("1", "2", "3", "4", "5", "6")
REVEALS: Reveals = {"showed": "public", "dealt": "private"}


def roll(dice: Dice, count: int) -> list[str]:
    return sorted(dice.pick(FACES) for _ in range(count))


class LiarsDice(Game[DiceOptions, DiceSetup]):
    name = "liars-dice"
    title = "Liar's Dice"
    summary = "Bid on the dice under all the cups, or call the last bid a lie. The last seat with dice wins."
    seat_counts = range(2, 7)
    lexicon = Lexicon(verbs=("bid", "challenge"), names=FACES, aliases={})
    options_type = DiceOptions
    setup_type = DiceSetup
    verb_labels = display.VERBS
    slot_labels = display.SLOTS
    reveals = REVEALS
    bots_path = "liars_dice.bots:BOTS"

    def start(self, setup: DiceSetup | None = None) -> Step:
        setup = setup or DiceSetup()
        self.hand, self.turns = setup.round, 0
        self.shown: dict[Seat, list[str]] = {}  # the cups that the last challenge lifted
        self.out_since: dict[Seat, int] = {}  # the round in which a seat lost its last die
        self._roll(dict.fromkeys(self.seats, self.options.dice))
        if len(setup.hands) > len(self.seats):
            raise BadSetup(f"'hands' lists {len(setup.hands)} seats, but the table has {len(self.seats)}.")
        self.cups |= {
            s: sorted(self.lexicon.cards(dice)) for s, dice in zip(self.seats, setup.hands, strict=False)
        }
        if len(self._still_in()) < 2 or setup.first not in self._still_in():
            raise BadSetup("Two seats or more must have dice, and 'first' must be one of them.")
        return Step(self._begin_round(setup.first))

    def play(self, seat: Seat, move: LegalMove) -> Step:
        if move.verb == "challenge":
            return self._challenge(seat, **self.bid)
        count, face = move.amount("count"), move.one("face")
        self.bid: dict[str, Any] = {"seat": seat, "count": count, "face": face}
        self._ask(self._after(seat))
        return Step([Happening("bid", f"{seat} bids {count} of face {face}.", seat, amount=count, word=face)])

    def _challenge(self, challenger: Seat, seat: Seat, count: int, face: str) -> Step:
        self.shown = {each: self.cups[each] for each in self._still_in()}
        matching = (face, "1") if self.options.wild_ones else (face,)
        found = sum(die in matching for cup in self.shown.values() for die in cup)
        loser = challenger if found >= count else seat
        story = [Happening("challenged", f"{challenger} calls {seat} a liar.", challenger, seat)]
        for each, cup in self.shown.items():
            story.append(Happening("showed", f"{each} shows {' '.join(cup)}.", each, cards=tuple(cup)))
        story.append(
            Happening("lost-die", f"The count is {found}: {loser} loses a die.", loser, amount=found)
        )
        counts = {each: len(cup) - (each == loser) for each, cup in self.cups.items()}
        result: Result = {"bid": count, "face": face, "found": found, "dice_left": {**counts}}
        if not counts[loser]:
            self.out_since[loser] = self.hand
            story.append(Happening("out", f"{loser} has no dice left, and is out.", loser))
        if sum(map(bool, counts.values())) == 1:
            self.cups, self.waiting = {**self.cups, loser: []}, {}
            [winner] = self._still_in()
            story.append(Happening("game-over", f"{winner} wins.", winner))
            return Step(story, result | {"winners": [winner]})
        self.hand += 1
        self._roll(counts)
        return Step(story + self._begin_round(loser if counts[loser] else self._after(loser)), result)

    def _roll(self, counts: dict[Seat, int]) -> None:
        self.cups = {s: roll(self.generator.dice(f"round {self.hand} {s}"), n) for s, n in counts.items()}

    def _begin_round(self, first: Seat) -> list[Happening]:
        self.bid, self.first = {}, first
        self._ask(first)
        story = [Happening("hand-began", f"Round {self.hand}: {first} opens.", first, amount=self.hand)]
        for seat in self._still_in():
            cup = tuple(self.cups[seat])
            story.append(Happening("dealt", f"{seat} rolls {' '.join(cup)}.", seat, cards=cup).only_for(seat))
        return story

    def _ask(self, seat: Seat) -> None:
        self.turns += 1
        self.waiting = {seat: Turn(self.turns)}

    def _still_in(self) -> list[Seat]:
        return [seat for seat in self.seats if self.cups[seat]]

    def _after(self, seat: Seat) -> Seat:
        place = self.seats.index(seat) + 1
        return next(each for each in self.seats[place:] + self.seats[:place] if self.cups[each])

    def _offer(self, seat: Seat) -> tuple[tuple[Choice, ...], Move]:
        """Any filling of a choice must be legal, so "more dice" and "a higher face" are a choice each."""
        faces, total = FACES[self.options.wild_ones :], sum(map(len, self.cups.values()))
        count = self.bid.get("count", 0)
        choices = [_bid(count + 1, total, faces)] if count < total else []
        if not self.bid:
            return tuple(choices), Move("bid", {"count": 1, "face": faces[:1]})
        if higher := faces[faces.index(self.bid["face"]) + 1 :]:
            choices.append(_bid(count, count, higher))
        return (*choices, Choice("challenge")), Move("challenge")

    def public_view(self) -> View:
        seats = [
            {"seat": s, "dice": len(self.cups[s]), "shown": self.shown.get(s, [])[:]} for s in self.seats
        ]
        return {"round": self.hand, "bid": dict(self.bid), "seats": seats}

    def private_view(self, seat: Seat) -> View:
        return {"hand": self.cups[seat][:]}

    def position(self) -> dict[str, Any]:
        return {
            "round": self.hand,
            "bid": dict(self.bid),
            "seats": [{"hand": c[:]} for c in self.cups.values()],
        }

    def final_places(self, result: Result) -> list[Place]:
        return ranked({s: self.hand + 1 if self.cups[s] else self.out_since.get(s, 0) for s in self.seats})

    @classmethod
    def describe_board(cls, view: View, seats: tuple[Seat, ...], viewer: Seat | None) -> Board:
        return display.board(view, viewer)

    def scenario_keys(self) -> dict[str, Any]:
        hands = [" ".join(cup) for cup in self.cups.values()]
        return super().scenario_keys() | {"hands": hands, "round": self.hand, "first": self.first}

    def redeal_unseen(self, viewer: Seat | None, dice: Dice) -> bool:
        self.cups = {s: cup if s == viewer else roll(dice, len(cup)) for s, cup in self.cups.items()}
        return True


def _bid(least: int, most: int, faces: tuple[str, ...]) -> Choice:
    rule = "A bid names more dice than the last, or as many of a higher face"
    return Choice("bid", (Range("count", least, most, rule=rule), Pick("face", "word", faces, rule=rule)))
