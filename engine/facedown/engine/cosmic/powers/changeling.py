from facedown.engine.choices import Slot
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Changeling(Power):
    rule = "Swaps powers with another seat for good, but never with the seat that Changeling last came from."
    when = steps(1)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        others = [other for other in hand.others(player) if other.seat != player.alien.giver]
        return (target(others, "Changeling swaps with another seat in the hand that did not last give it"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        player, other = play.player, play.target
        player.alien, other.alien = other.alien, player.alien
        for alien, giver in ((player.alien, other), (other.alien, player)):
            alien.copy = None
            alien.giver = giver.seat if self in (alien.power, alien.incarnation) else ""
        hand.tell("swapped", f"{player} and {other} swap powers.", player, other, word=self.name)
