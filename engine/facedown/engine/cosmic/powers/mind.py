from facedown.engine.choices import Slot
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player, Sight
from facedown.engine.cosmic.units import Play, Power, target


class Mind(Power):
    rule = "Looks at another seat's cards in private."
    when = steps(4)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        return (target(hand.others(player)),)

    def resolve(self, hand: Hand, play: Play) -> None:
        hand.let_see(play.player, Sight(self.name, play.target.seat, play.target.cards))
