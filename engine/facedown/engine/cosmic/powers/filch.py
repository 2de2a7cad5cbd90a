from facedown.engine.choices import Slot
from facedown.engine.cosmic import carrying
from facedown.engine.cosmic.cards import spelled
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, some_of


class Filch(Power):
    rule = (
        "Starts the next hand with whichever cards it names from the other final fives, unless their owners "
        "keep them. As written: any that other seats have revealed."
    )
    when = during("closing")
    usage = "CARDS"
    aloud = True

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        cards = carrying.claimable(hand, [other for other in hand.players if other is not player])
        if hand.options.keep_any_revealed:
            return (some_of(cards, "Filch takes cards that another seat has revealed"),)
        return (some_of(cards, "Filch takes cards from another seat's final five"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        player, cards = play.player, play.move.many("cards")
        player.claims += cards
        hand.tell("claimed", f"{player} claims {spelled(cards)}.", player, cards=cards, word=self.name)
