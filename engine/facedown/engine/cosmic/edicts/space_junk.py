from facedown.engine.cosmic.cards import in_order
from facedown.engine.cosmic.hand import Discard, Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player, Sight
from facedown.engine.cosmic.units import Edict, Play


class SpaceJunk(Edict):
    rule = (
        "The player draws last, though before any earlier Space Junk, and may pick its replacements from "
        "what other seats have discarded."
    )
    when = steps(3)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        player = play.player
        if self in player.marks:
            return
        if player in hand.to_draw:
            hand.to_draw.remove(player)
            hand.to_draw.insert(sum(self not in other.marks for other in hand.to_draw), player)
        player.marks.append(self)
        hand.tell("marked", f"{player} will draw late, and from the discards.", player, word=self.name)

    def before_draw(self, hand: Hand, player: Player) -> None:
        sight = Sight(self.name, "", in_order(card for card, _ in self.salvage(hand, player)))
        if sight not in player.sights:
            hand.let_see(player, sight)

    def salvage(self, hand: Hand, player: Player) -> list[Discard]:
        return [discard for discard in hand.discards if discard.by not in (player, None)]
