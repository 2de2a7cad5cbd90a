from facedown.engine.choices import Slot
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Edict, Play, target


class ForceField(Edict):
    rule = "A seat that has not drawn yet loses its turn in the draw."
    when = steps(3)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        undrawn = [other for other in hand.others(player) if other.drew is None]
        return (target(undrawn, "Force Field stops another seat in the hand that has not drawn yet"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        if play.target in hand.to_draw:
            hand.to_draw.remove(play.target)
        play.target.marks.append(self)
        hand.tell("marked", f"{play.target} will not draw.", play.target, word=self.name)
