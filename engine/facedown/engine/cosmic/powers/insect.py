from facedown.engine.choices import Slot
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Insect(Power):
    rule = "Copies another seat's power, or its incarnation, for the rest of the hand."
    when = steps(1, 5)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        others = [other for other in hand.others(player) if not other.alien.zapped]
        return (target(others, "Insect copies another seat in the hand that is not zapped"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        player, model = play.player, play.target.alien
        reincarnates = model.power and model.power.name == "reincarnator"
        takes_incarnation = reincarnates and not hand.options.reincarnator_is_replaced
        copy = player.alien.copy = model.incarnation if takes_incarnation else model.power
        text = f"{player} copies {copy.title if copy else 'nothing'} from {play.target}."
        hand.tell("copied", text, player, play.target, word=copy.name if copy else "")
