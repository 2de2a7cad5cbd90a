"""The strong bot of Cockroach Poker: it counts cards, aims at seats in danger, and learns who lies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from facedown.bots.situation import Situation
from facedown.engine import Happening, Move, Seat
from facedown.engine.cockroach.cards import DECKS

STEP = 0.2  # the harm of a card, next to that of the following one of its rank
SPITE = 0.25  # what harm to another seat is worth, next to harm to itself
WHIM = 0.3  # how far chance bends each judgement, so that its play cannot be read


@dataclass(slots=True)
class Habits:
    """What one seat has been seen to do."""

    truths: int = 0
    lies: int = 0
    accepts: int = 0
    rejects: int = 0
    peeks: int = 0

    @property
    def honesty(self) -> float:
        return (self.truths + 0.6) / (self.truths + self.lies + 1.5)

    @property
    def trust(self) -> float:
        return (self.accepts + 1) / (self.accepts + self.rejects + 2)

    @property
    def nerve(self) -> float:
        """How often it calls rather than peeks."""
        return 1 - (self.peeks + 1) / (self.peeks + self.accepts + self.rejects + 3)


def learn(seats: Sequence[Seat], happenings: Sequence[Happening]) -> dict[Seat, Habits]:
    """Every call shows the card, and so which of the claims made for it were lies."""
    habits = {seat: Habits() for seat in seats}
    claims: list[Happening] = []
    for each in happenings:
        match each.kind:
            case "offered" | "passed":
                claims.append(each)
            case "peeked":
                habits[each.seat].peeks += 1
            case "accepted":
                habits[each.seat].accepts += 1
            case "rejected":
                habits[each.seat].rejects += 1
            case "took":
                for claim in claims:
                    habits[claim.seat].truths += claim.word in each.cards
                    habits[claim.seat].lies += claim.word not in each.cards
                claims.clear()
    return habits


def strong(situation: Situation) -> Move:
    player = _Player(situation)
    if situation.prompt.offers("accept"):
        return player.answer()
    return player.send()


class _Player:
    def __init__(self, situation: Situation) -> None:
        self.me, self.view, self.random = situation.seat, situation.view, situation.random
        self.options = situation.options
        self.seats = {seat["seat"]: seat for seat in self.view["seats"]}
        self.habits = learn(list(self.seats), situation.happenings)
        self.targets = [seat for seat in self.seats if seat != self.me and seat not in self.view["seen"]]
        face_up = Counter(card for seat in self.seats.values() for card in seat["face_up"])
        self.in_play = {rank: copies - face_up[rank] for rank, copies in DECKS[self.options["deck"]].items()}

    def answer(self) -> Move:
        offerer, claim = self.view["chain"][-1]["seat"], self.view["chain"][-1]["claim"]
        worth = dict.fromkeys(("accept", "reject", "peek") if self.targets else ("accept", "reject"), 0.0)
        for card, odds in self._odds().items():
            right, wrong = ("accept", "reject") if card == claim else ("reject", "accept")
            worth[right] += odds * SPITE * self._harm(offerer, card)
            worth[wrong] -= odds * self._harm(self.me, card)
            if self.targets:
                worth["peek"] += odds * max(self._worth(card, target) for target in self.targets)
        return Move(max(worth, key=lambda verb: self._bent(worth[verb])))

    def send(self) -> Move:
        peeked = self.view["card"]
        cards = [peeked] if peeked else dict.fromkeys(self.view["hand"])
        plans = [(card, target) for card in cards for target in self.targets]
        card, target = max(plans, key=lambda plan: self._bent(self._worth(*plan)))
        honest = self.random.random() < self._candour(target)
        values = {"target": (target,), "claim": (card if honest else self._lie(card, target),)}
        return Move("pass", values) if peeked else Move("offer", {**values, "card": (card,)})

    def _odds(self) -> dict[str, float]:
        """How likely each rank is to be the travelling card, up to a common factor."""
        first, others = self.view["chain"][0], len(self.in_play) - 1
        odds = {}
        for rank, copies in self.in_play.items():
            # Seats like to send what would hurt their target, and not themselves.
            motive = (1 + 2 * self._harm(first["target"], rank)) / (1 + 2 * self._harm(first["seat"], rank))
            odds[rank] = (copies - self.view["hand"].count(rank)) * motive
            for link in self.view["chain"]:
                honesty = self.habits[link["seat"]].honesty
                odds[rank] *= honesty if link["claim"] == rank else (1 - honesty) / others
        return odds

    def _harm(self, seat: Seat, card: str) -> float:
        """What taking this card does to a seat: 1 if it loses by it."""
        short = self.options["losing_count"] - self.seats[seat]["face_up"].count(card)
        harm = float(STEP ** (short - 1)) if short <= self.in_play[card] else 0.0
        if self.options["empty_hand"] == "lose" and self.options["lead"] == "taker":
            return max(harm, float(STEP ** self.seats[seat]["hand_size"]))
        return harm

    def _worth(self, card: str, target: Seat) -> float:
        habits, candour = self.habits[target], self._candour(target)
        caught = candour * habits.trust + (1 - candour) * (1 - habits.trust)
        nerve = habits.nerve if len(self.targets) > 1 else 1
        return nerve * ((1 - caught) * SPITE * self._harm(target, card) - caught * self._harm(self.me, card))

    def _candour(self, target: Seat) -> float:
        """How often to tell the truth: more to the suspicious, less to the trusting, never always."""
        return min(0.85, max(0.15, 1.25 - 1.5 * self.habits[target].trust))

    def _lie(self, card: str, target: Seat) -> str:
        """A rank that it might well have sent."""
        ranks = [rank for rank in self.in_play if rank != card]
        weights = [self.in_play[rank] * (0.02 + self._harm(target, rank)) + 1e-9 for rank in ranks]
        return self.random.choices(ranks, weights)[0]

    def _bent(self, worth: float) -> float:
        return worth * (1 + WHIM * self.random.uniform(-1, 1))
