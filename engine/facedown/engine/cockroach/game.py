"""A round of Cockroach Poker: a card travels face down until somebody calls the claim."""

from bisect import insort
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from facedown.engine.choices import Choice, Move, Pick, Seat
from facedown.engine.cockroach import labels
from facedown.engine.cockroach.cards import DECKS, LEXICON, ORDER, in_order
from facedown.engine.cockroach.deal import deal
from facedown.engine.cockroach.options import PRESETS, CockroachOptions, CockroachSetup
from facedown.engine.game import Game, Step, View
from facedown.engine.generator import Dice
from facedown.engine.happenings import Happening, Reveals
from facedown.engine.prompts import LegalMove, Turn

ACCEPT, REJECT, PEEK = Choice("accept"), Choice("reject"), Choice("peek")
REVEALS: Reveals = {"took": "public", "saw": "private", "dealt": "private"}


@dataclass(slots=True)
class TravellingCard:
    """The card on offer. Each link of the chain has a seat, its target and its claim."""

    card: str
    seen: list[Seat]
    chain: list[dict[str, str]] = field(default_factory=list)


@lru_cache(1024)
def _possible_targets(seats: tuple[Seat, ...], *seen: Seat) -> Pick:
    others = tuple(seat for seat in seats if seat not in seen)
    return Pick("target", "seat", others, rule="The card goes to another seat that has not seen it")


class Cockroach(Game[CockroachOptions, CockroachSetup]):
    name = "cockroach"
    title = "Cockroach Poker"
    summary = "Slide a card face down and say what it is. Whoever collects four of a rank loses."
    seat_counts = range(3, 13)
    lexicon = LEXICON
    presets = PRESETS
    options_type = CockroachOptions
    setup_type = CockroachSetup
    verb_labels = labels.VERBS
    slot_labels = labels.SLOTS
    reveals = REVEALS
    bots_path = "facedown.bots.cockroach:BOTS"

    def start(self, setup: CockroachSetup | None = None) -> Step:
        dice = self.generator.dice("deal")
        self.hands, self.face_up = deal(self.seats, self.options, setup or CockroachSetup(), dice)
        self.claim = Pick(
            "claim", "word", tuple(DECKS[self.options.deck]), prefix="as", rule="A claim is a rank"
        )
        self.offer: TravellingCard | None = None
        self.token = self.loser = ""
        self.turns = 0
        dealt = [
            Happening("dealt", f"{seat} is dealt {' '.join(hand)}.", seat, cards=tuple(hand)).only_for(seat)
            for seat, hand in self.hands.items()
            if hand
        ]
        return self._begin_round(self.seats[0], dealt)

    def play(self, seat: Seat, move: LegalMove) -> Step:
        if self.offer is None:
            card = move.one("card")
            self.hands[seat].remove(card)
            self.offer = TravellingCard(card, seen=[seat])
            return Step([self._send(self.offer, seat, move), self._look(self.offer, seat)])
        if move.verb == "pass":
            return Step([self._send(self.offer, seat, move)])
        if move.verb == "peek":
            self.offer.seen.append(seat)
            self._ask(seat)
            return Step([Happening("peeked", f"{seat} peeks.", seat), self._look(self.offer, seat)])
        return self._call(self.offer, seat, believes=move.verb == "accept")

    def _send(self, offer: TravellingCard, seat: Seat, move: Move) -> Happening:
        target, claim = move.one("target"), move.one("claim")
        offer.chain.append({"seat": seat, "target": target, "claim": claim})
        self._ask(target)
        kind = "offered" if move.verb == "offer" else "passed"
        return Happening(kind, f'{seat} tells {target} "{claim}".', seat, target, word=claim)

    def _look(self, offer: TravellingCard, seat: Seat) -> Happening:
        return Happening("saw", f"The card is {offer.card}.", seat, cards=(offer.card,)).only_for(seat)

    def _call(self, offer: TravellingCard, seat: Seat, believes: bool) -> Step:
        offerer, claim, card = offer.chain[-1]["seat"], offer.chain[-1]["claim"], offer.card
        taker = offerer if believes == (claim == card) else seat
        insort(self.face_up[taker], card, key=ORDER.__getitem__)
        self.offer = None
        count = self.face_up[taker].count(card)
        kind, says = ("accepted", "accepts") if believes else ("rejected", "rejects")
        story = [
            Happening(kind, f"{seat} {says}.", seat, offerer, word=claim),
            Happening("took", f"It is {card}: {taker} takes it.", taker, cards=(card,), amount=count),
        ]
        if count >= self.options.losing_count:
            return self._end(taker, f"{taker} has {count} of {card} and loses.", story)
        first = taker if self.options.lead == "taker" else self._clockwise_from(self.token)[1]
        return self._begin_round(first, story)

    def _begin_round(self, first: Seat, story: list[Happening]) -> Step:
        if self.options.empty_hand == "lose" and not self.hands[first]:
            return self._end(first, f"{first} has no card to offer and loses.", story)
        for seat in self._clockwise_from(first):
            if self.hands[seat]:
                self.token = seat
                self._ask(seat)
                return Step(story)
        return self._end("", "Every hand is empty: nobody loses.", story)

    def _end(self, loser: Seat, text: str, story: list[Happening]) -> Step:
        self.loser, self.token, self.waiting = loser, "", {}
        return Step([*story, Happening("game-over", text, loser)], {"loser": loser or None})

    def _ask(self, seat: Seat) -> None:
        self.turns += 1
        self.waiting = {seat: Turn(self.turns)}

    def _clockwise_from(self, seat: Seat) -> tuple[Seat, ...]:
        """All seats clockwise, this one first."""
        place = self.seats.index(seat)
        return self.seats[place:] + self.seats[:place]

    def _offer(self, seat: Seat) -> tuple[tuple[Choice, ...], Move]:
        choices = self._choices(seat)
        if choices[0] is ACCEPT:
            return choices, Move("accept")
        # The default's target and claim do not depend on its card, so a time-out tells nothing.
        dice = self.generator.dice(f"default {self.turns}")
        targets = _possible_targets(self.seats, *(self.offer.seen if self.offer else [seat]))
        default = {"target": (dice.pick(targets.options),), "claim": (dice.pick(self.claim.options),)}
        if self.offer is None:
            default["card"] = (dice.pick(self.hands[seat]),)
        return choices, Move(choices[0].verb, default)

    def _choices(self, seat: Seat) -> tuple[Choice, ...]:
        if self.offer is None:
            cards = tuple(dict.fromkeys(self.hands[seat]))
            card = Pick("card", "card", cards, rule="A seat offers a card that it holds")
            return (Choice("offer", (_possible_targets(self.seats, seat), card, self.claim)),)
        if seat in self.offer.seen:
            return (Choice("pass", (_possible_targets(self.seats, *self.offer.seen), self.claim)),)
        return (ACCEPT, REJECT, PEEK) if len(self.offer.seen) + 1 < len(self.seats) else (ACCEPT, REJECT)

    def _why_not(self, seat: Seat, verb: str) -> str:
        if self.offer is None:
            return f"No card is on offer: {seat} has the token and must offer one."
        if seat in self.offer.seen:
            return f"{seat} has peeked, so it must pass the card on."
        if verb == "peek":
            return f"{seat} cannot peek: no seat is left that has not seen the card. Accept or reject."
        if verb == "pass":
            return f"{seat} must peek at the card before it can pass it on."
        return f"A card is already on offer: {seat} must answer it."

    def public_view(self) -> View:
        return {
            "seats": [
                {"seat": seat, "hand_size": len(self.hands[seat]), "face_up": self.face_up[seat][:]}
                for seat in self.seats
            ],
            "token": self.token,
            "loser": self.loser,
            "chain": [dict(link) for link in self.offer.chain] if self.offer else [],
            "seen": self.offer.seen[:] if self.offer else [],
        }

    def private_view(self, seat: Seat) -> View:
        card = self.offer.card if self.offer and seat in self.offer.seen else ""
        return {"hand": self.hands[seat][:], "card": card}

    def redeal_unseen(self, viewer: Seat | None, dice: Dice) -> bool:
        hands = [hand for seat, hand in self.hands.items() if seat != viewer]
        offer = self.offer if self.offer and viewer not in self.offer.seen else None
        cards = dice.shuffled([card for hand in hands for card in hand] + ([offer.card] if offer else []))
        for hand in hands:
            hand[:] = in_order([cards.pop() for _ in hand])
        if offer:
            offer.card = cards.pop()
        return True

    def scenario_keys(self) -> dict[str, Any]:
        hands = [" ".join(hand) for hand in self.hands.values()]
        return {"options": self.options.model_dump(exclude_defaults=True), "hands": hands}

    def position(self) -> dict[str, Any]:
        return {
            "seats": [{"hand": self.hands[seat][:], "face_up": self.face_up[seat][:]} for seat in self.seats],
            "loser": self.loser or None,
            "token": self.token or None,
            "card": self.offer.card if self.offer else None,
        }
