from facedown.engine.cosmic.cards import spelled
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.units import Play, Power


class Aura(Power):
    rule = "Everyone sees the cards that the other seats in the hand now hold."
    when = during("interval")
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> None:
        for other in hand.others(play.player):
            other.exposed = other.cards
            hand.note_revealed(other, other.cards)
            text = f"{other} holds {spelled(other.cards)}."
            hand.tell("exposed", text, other, cards=other.cards, word=self.name)
