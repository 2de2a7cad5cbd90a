from facedown.engine.choices import Pick, Slot
from facedown.engine.cosmic import betting
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.hooks import Hooks
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Magnet(Power):
    rule = "Makes a seat fold at once, or bars it from folding in bet1 while it can afford to call."
    when = during("bet1", "interval")
    usage = "SEAT fold|stay"
    words = ("fold", "stay")

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        orders = self.words if hand.phase == "bet1" else ("fold",)
        rule = "Magnet orders a seat to fold or, in bet1 only, to stay"
        return target(hand.others(player)), Pick("order", "word", orders, rule=rule)

    def resolve(self, hand: Hand, play: Play) -> None:
        if play.move.one("order") == "fold":
            betting.fold(hand, play.target)
        else:
            play.target.marks.append(MustStay())
            hand.tell("marked", f"{play.target} may not fold in this round.", play.target, word=self.name)


class MustStay(Hooks[Hand, Player]):
    name = "magnet"

    def forbids(self, hand: Hand, player: Player, verb: str) -> str | None:
        if verb == "fold" and hand.phase == "bet1" and betting.cost_to_call(hand, player) <= player.chips:
            return f"Magnet forbids {player} to fold in bet1, since it can afford to stay."
        return None
