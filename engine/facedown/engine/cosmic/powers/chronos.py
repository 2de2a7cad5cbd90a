from facedown.engine.choices import Pick, Slot
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import during
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power


class Chronos(Power):
    rule = "Draws again once the fives are up, replacing exactly as many cards as it got in the draw."
    when = during("showdown")
    usage = "CARDS"

    def refusal(self, hand: Hand, player: Player) -> str | None:
        if not player.drew:
            return "Chronos repeats its draw, and it drew nothing."
        if player.drew > len(player.cards):
            return f"Chronos repeats its draw of {player.drew}, and it holds fewer cards than that."
        return super().refusal(hand, player)

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        count, rule = player.drew or 0, "Chronos discards as many of its cards as it drew"
        return (Pick("cards", "card", player.cards, count, count, rule=rule),)

    def resolve(self, hand: Hand, play: Play) -> None:
        cards = play.held
        with piles.replacing(hand, play.player, cards):
            piles.draw(hand, play.player, len(cards))
