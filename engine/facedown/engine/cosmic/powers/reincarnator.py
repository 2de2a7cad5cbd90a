from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.ledger import Ledger
from facedown.engine.cosmic.phases import When
from facedown.engine.cosmic.player import Alien, Player
from facedown.engine.cosmic.units import Power


class Reincarnator(Power):
    rule = (
        "After a hand that it folds or loses, draws an unused power to have as well, in place of the last. "
        "It does nothing if powers are dealt each hand. As written: to have instead of Reincarnator."
    )
    when = When("the pause between hands", frozenset())

    def after_hand(self, hand: Hand, player: Player, ledger: Ledger) -> None:
        if hand.options.redeal_powers or not (player.folded or player.seat in ledger.losers):
            return
        held = {power for each in hand.seats.values() for power in (each.alien.power, each.alien.incarnation)}
        is_replaced = hand.options.reincarnator_is_replaced
        drawable = [power for power in hand.pool if is_replaced or power.name != "symbiote"]
        if unused := [power for power in drawable if power not in held]:
            power = hand.chance.pick(unused)
            if is_replaced:
                player.alien = Alien(power)
            else:
                player.alien.incarnation, player.alien.giver = power, ""
            hand.tell("reincarnated", f"{player} is reincarnated as {power.title}.", player, word=power.name)
