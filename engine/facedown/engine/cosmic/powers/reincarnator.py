from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.ledger import Ledger
from facedown.engine.cosmic.phases import When
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Power


class Reincarnator(Power):
    rule = "After a hand that it folds or loses, draws an unused power to have as well, in place of the last."
    when = When("the pause between hands", frozenset())

    def after_hand(self, hand: Hand, player: Player, ledger: Ledger) -> None:
        if hand.options.redeal_powers or not (player.folded or player.seat in ledger.losers):
            return
        held = {power for each in hand.seats.values() for power in (each.alien.power, each.alien.incarnation)}
        if unused := [power for power in hand.pool if power not in held and power.name != "symbiote"]:
            power = hand.chance.pick(unused)
            player.alien.incarnation, player.alien.giver = power, ""
            hand.tell("reincarnated", f"{player} is reincarnated as {power.title}.", player, word=power.name)
