from facedown.engine.choices import Slot
from facedown.engine.cosmic import carrying
from facedown.engine.cosmic.cards import spelled
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, some_of


class Clone(Power):
    rule = (
        "Starts the next hand with whichever cards it names from its final five. As written: any that it has "
        "revealed."
    )
    when = during("closing")
    usage = "CARDS"
    aloud = True

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        source = "that it has revealed" if hand.options.keep_any_revealed else "from its own final five"
        return (some_of(carrying.claimable(hand, [player]), f"Clone keeps cards {source}"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        player, cards = play.player, play.move.many("cards")
        player.keeps_shown += cards
        hand.tell("claimed", f"{player} will keep {spelled(cards)}.", player, cards=cards, word=self.name)
