from facedown.engine.choices import Pick, Slot
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.cards import beyond, faces
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Philanthropist(Power):
    rule = (
        "May slip one hidden card to another seat in every step. A card received in closing is kept for the "
        "next hand. As written: also to a seat that has folded, which keeps it."
    )
    when = steps(1, 6)
    usage = "SEAT CARD"

    def refusal(self, hand: Hand, player: Player) -> str | None:
        given = any(use.step == hand.step for use in self.uses(player))
        return "Philanthropist gives once in each step." if given else None

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        if hand.options.philanthropist_gives_freely:
            others = [other for other in hand.players if other is not player]
            return (
                target(others, "Philanthropist gives to another seat that was dealt in"),
                Pick("cards", "card", faces(player.cards), rule="Philanthropist gives a card that it holds"),
            )
        rule = "Philanthropist gives a card that it holds outside a final five"
        free = player.hidden if hand.phase == "closing" else player.cards
        return target(hand.others(player)), Pick("cards", "card", faces(free), rule=rule)

    def answered_by(self, hand: Hand) -> str | None:
        return None if hand.phase == "closing" else super().answered_by(hand)

    def resolve(self, hand: Hand, play: Play) -> None:
        gift = play.held
        if hand.phase == "closing":
            from_five = beyond(gift, play.player.hidden)
            play.player.spent += from_five
            play.player.slipped += from_five
        piles.hand_over(hand, play.player, play.target, gift)
        if hand.phase == "closing" or play.target.folded:
            play.target.keeps_hidden += gift
