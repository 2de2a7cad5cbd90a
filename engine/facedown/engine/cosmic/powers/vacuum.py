from facedown.engine.choices import Choice, Move, Split
from facedown.engine.cosmic import settlement
from facedown.engine.cosmic.asks import Ask, Flow
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.ledger import Ledger, Payment
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.shares import equally, in_rotation
from facedown.engine.cosmic.units import Power

RULE = "Vacuum levies what it lost on seats other than itself and the main pot's winners"


class Vacuum(Power):
    rule = "When it loses, it names other seats to pay the main pot's winners as much again as it lost."
    when = steps(5)

    def after_settlement(self, hand: Hand, player: Player, ledger: Ledger) -> Flow[None]:
        if player.seat not in ledger.losers:
            return
        winners = ledger.pots[0].winners
        refund = sum(
            each.amount for each in ledger.payments if each.rule == "compromise" and each.seat == player.seat
        )
        caps = {
            each.seat: each.chips for each in hand.players if each is not player and each.seat not in winners
        }
        total = min(ledger.stakes[player.seat] - refund, sum(caps.values()))
        if total <= 0 or not winners:
            return
        levy = Choice("levy", (Split("shares", total, caps, rule=RULE),))
        default = Move("levy", {"shares": in_rotation(total, caps)})
        _, move = yield Ask("levy", [player], lambda _: ((levy,), default), f"{RULE}.")
        due = equally(total, winners)
        for payer, owed in move.shares("shares").items():
            for winner in winners:
                chips = min(owed, due[winner])
                settlement.pay(hand, ledger, Payment(self.name, winner, chips, payer=payer))
                owed, due[winner] = owed - chips, due[winner] - chips
