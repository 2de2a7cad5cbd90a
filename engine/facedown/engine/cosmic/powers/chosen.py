from facedown.engine.choices import Slot
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, some_of


class Chosen(Power):
    rule = "Trades in as many cards as it likes for new ones from the deck."
    when = steps(1)
    usage = "CARDS"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        return (some_of(player.cards, "Chosen discards cards that it holds"),)

    def resolve(self, hand: Hand, play: Play) -> None:
        cards = play.held
        with piles.replacing(hand, play.player, cards):
            piles.draw(hand, play.player, len(cards))
