from dataclasses import dataclass

from facedown.engine.choices import Slot
from facedown.engine.cosmic import piles, settlement
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.hooks import Hooks
from facedown.engine.cosmic.ledger import Ledger, Payment
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, some_of, target


class Cavalry(Power):
    rule = (
        "Hands cards, face up, to a seat that is not winning, and takes half of whatever that seat then "
        "wins. As written: half of the pot."
    )
    when = during("showdown")
    usage = "SEAT CARDS"
    aloud = True

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        winners = settlement.plan_payout(hand).winners
        trailing = [other for other in hand.others(player) if other.seat not in winners]
        return (
            target(trailing, "Cavalry helps another seat that would not win now"),
            some_of(player.cards, "Cavalry gives cards that it holds"),
        )

    def resolve(self, hand: Hand, play: Play) -> None:
        if cards := play.held:
            piles.hand_over(hand, play.player, play.target, cards, face_up=True)
            play.target.marks.append(Debt(play.player))


@dataclass
class Debt(Hooks[Hand, Player]):
    """Half of the seat's winnings. It marks the seat that was helped, so zapping Cavalry leaves it."""

    creditor: Player
    name = "cavalry"

    def after_payout(self, hand: Hand, player: Player, ledger: Ledger) -> None:
        prizes = [prize for prize in ledger.prizes if prize.seat == player.seat]
        if hand.options.cavalry_takes_half_pot:
            # With several debts, or after refunds and ties, the seat may have won less than that.
            repaid = sum(each.amount for each in ledger.payments if each.payer == player.seat)
            half = sum(ledger.pots[prize.pot].amount for prize in prizes) // 2
            chips = min(half, sum(prize.amount for prize in prizes) - repaid)
        else:
            chips = sum(prize.amount for prize in prizes) // 2
        settlement.pay(hand, ledger, Payment(self.name, self.creditor.seat, chips, payer=player.seat))
