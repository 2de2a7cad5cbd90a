"""The account of how a hand's pot was paid out. It is plain data, and all of it is public."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from facedown.engine.choices import Seat
from facedown.engine.cosmic.cards import Cards
from facedown.engine.cosmic.ranking import rank


class Payment(NamedTuple):
    """Chips that one rule moved. An empty `payer` is the pot, and an empty `seat` is the next hand's."""

    rule: str
    seat: Seat
    amount: int
    pot: int = 0
    payer: Seat = ""


@dataclass(slots=True)
class SettledPot:
    amount: int
    eligible: list[Seat]
    claims: dict[Seat, int] = field(default_factory=dict)
    winners: list[Seat] = field(default_factory=list)


@dataclass(slots=True)
class Ledger:
    hand_number: int
    showdown: bool
    low_ball: bool = False
    fives: dict[Seat, Cards] = field(default_factory=dict)
    stakes: dict[Seat, int] = field(default_factory=dict)
    pots: list[SettledPot] = field(default_factory=list)
    payments: list[Payment] = field(default_factory=list)
    prizes: list[Payment] = field(default_factory=list)  # the payments that went to winners as such
    losers: list[Seat] = field(default_factory=list)
    unpaid_winners: list[Seat] = field(default_factory=list)  # their prizes stay for the next hand
    uncalled: dict[Payment, int] = field(default_factory=dict)  # the part that only returns a seat's stake

    @property
    def winners(self) -> list[Seat]:
        return list(dict.fromkeys(seat for pot in self.pots for seat in pot.winners))

    def as_view(self) -> dict[str, Any]:
        payments = [each._asdict() | {"uncalled": self.uncalled.get(each, 0)} for each in self.payments]
        return self.as_data() | {"payments": payments}

    def as_data(self) -> dict[str, Any]:
        """As a hand's result stores it. A replay must give the same, so it can gain no key."""
        return {
            "hand_number": self.hand_number,
            "showdown": self.showdown,
            "low_ball": self.low_ball,
            "fives": [
                {"seat": seat, "cards": list(five), "rank": rank(five)} for seat, five in self.fives.items()
            ],
            "pots": [
                {
                    "amount": pot.amount,
                    "eligible": pot.eligible[:],
                    "claims": [{"seat": seat, "amount": amount} for seat, amount in pot.claims.items()],
                    "winners": pot.winners[:],
                }
                for pot in self.pots
            ],
            "payments": [payment._asdict() for payment in self.payments],
            "winners": self.winners,
        }
