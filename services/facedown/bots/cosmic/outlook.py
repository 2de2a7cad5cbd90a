"""One seat's reading of the table, and what it means to do on its turn to bet."""

from collections.abc import Collection
from functools import cached_property
from math import prod
from random import Random
from typing import Protocol

from facedown.bots.cosmic.features import Holding, Knowledge, is_poor, menace
from facedown.bots.cosmic.hands import discards, holding, hunting_discards
from facedown.bots.cosmic.knowledge import compromise_odds, is_in_hand, read_knowledge
from facedown.bots.cosmic.story import Record, read_records
from facedown.bots.situation import Situation
from facedown.engine import Seat, View
from facedown.engine.cosmic.cards import Cards

MOST_RAISES = 5  # by one seat in a round. Under a small `max_bet`, two bots would otherwise never stop.


class Policy(Protocol):
    """The two decisions in which bots differ most."""

    def bet(self, known: Knowledge, may_fold: bool, may_raise: bool, random: Random) -> float:
        """The chips to add beyond calling, or -1 to fold. What may not be done becomes a check or a call."""

    def hunts(self, known: Knowledge, random: Random) -> bool:
        """Whether to give up the five, and draw for Compromises."""


class Outlook:
    """Most prompts need little of this, so each part is worked out when it is first used."""

    def __init__(self, situation: Situation, policy: Policy) -> None:
        self.situation, self.policy = situation, policy
        self.view = view = situation.view
        self.phase: str = view["phase"]
        self.low_ball: bool = view["low_ball"]
        self.hand: Cards = tuple(view["hand"])
        self.seats: dict[Seat, View] = {seat["seat"]: seat for seat in view["seats"]}
        self.me = self.seats[situation.seat]
        self.rivals = [seat for seat in view["seats"] if seat is not self.me and is_in_hand(seat)]

    @cached_property
    def records(self) -> dict[Seat, Record]:
        return read_records(self.situation.happenings)

    @cached_property
    def known(self) -> Knowledge:
        return read_knowledge(self.situation, self.records)

    @cached_property
    def holding(self) -> Holding:
        return holding(self.hand, self.low_ball)

    @property
    def is_poor(self) -> bool:
        return is_poor(self.holding, compromise_odds(self.situation.options["deck"]))

    @cached_property
    def discards(self) -> Cards:
        """The cards that its policy would replace, in the draw or by a power."""
        hunts = self.policy.hunts(self.known, self.situation.random)
        return hunting_discards(self.hand) if hunts else discards(self.hand, self.low_ball)

    @cached_property
    def chance(self) -> float:
        """Roughly, of having the best five."""
        known, mine = self.known, self.holding.standing
        return prod(
            known.certainty[seat] * (mine > known.standings[seat]) + (1 - known.certainty[seat]) * mine
            for seat in range(len(self.seats))
            if seat != known.me and known.in_hand[seat]
        )

    @cached_property
    def bet(self) -> float:
        """Its policy's bet. It is drawn once, so that plays which wait for a fold agree with the move."""
        prompt = self.situation.prompt
        known = self.known
        raises = (known.late_bets if known.has_drawn else known.early_bets)[known.me]
        may_raise = (prompt.offers("bet") or prompt.offers("raise")) and raises < MOST_RAISES
        return self.policy.bet(known, prompt.offers("fold"), may_raise, self.situation.random)

    @property
    def is_folding(self) -> bool:
        faces_bet = self.view["asking"] == "bet" and self.me["to_call"] > 0
        return faces_bet and self.situation.prompt.offers("fold") and self.bet < 0

    def threat(self, among: Collection[Seat]) -> Seat:
        """The one of these seats that is most in the way. One that has folded comes last."""
        places, known = {seat: place for place, seat in enumerate(self.seats)}, self.known
        return max(among, key=lambda seat: (known.in_hand[places[seat]], menace(known, places[seat])))
