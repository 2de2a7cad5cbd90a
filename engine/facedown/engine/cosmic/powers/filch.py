from facedown.engine.choices import Slot
from facedown.engine.cosmic.cards import in_order, spelled
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, some_of


class Filch(Power):
    rule = (
        "Starts the next hand with whichever cards it names from the other final fives, unless their owners "
        "keep them."
    )
    when = during("closing")
    usage = "CARDS"
    aloud = True

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        shown = in_order(card for other in hand.others(player) for card in other.five or ())
        return (some_of(shown, "Filch takes cards from another seat's final five"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        player, cards = play.player, play.move.many("cards")
        player.claims += cards
        hand.tell("claimed", f"{player} claims {spelled(cards)}.", player, cards=cards, word=self.name)
