from facedown.engine.choices import Slot
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Trader(Power):
    rule = "Swaps all its cards for all of another seat's."
    when = steps(1, 4)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        return (target(hand.others(player)),)

    def resolve(self, hand: Hand, play: Play) -> None:
        ours, theirs = play.player.cards, play.target.cards
        piles.hand_over(hand, play.player, play.target, ours)
        piles.hand_over(hand, play.target, play.player, theirs)
