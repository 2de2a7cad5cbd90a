from facedown.engine.choices import Pick, Slot
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player, Sight
from facedown.engine.cosmic.units import Edict, Play, target


class Finder(Edict):
    rule = (
        "The player names a card, looks at a seat's cards in private, and takes one such card if it is there."
    )
    when = steps(1, 4)
    usage = "SEAT CARD"
    aloud = True

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        rule = "Finder names a card of this table's deck"
        return target(hand.others(player)), Pick("card", "card", hand.faces, rule=rule)

    def resolve(self, hand: Hand, play: Play) -> None:
        player, other, card = play.player, play.target, play.move.one("card")
        hand.let_see(player, Sight(self.name, other.seat, other.cards))
        if card in other.cards:
            piles.hand_over(hand, other, player, (card,), face_up=True)
        else:
            hand.tell("answered", f"{other} has no {card}.", player, other, cards=(card,), word="no")
