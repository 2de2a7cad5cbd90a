from facedown.engine.choices import Pick, Slot
from facedown.engine.cosmic import drawing, piles
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import OWN_DRAW
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, some_of


class Mutant(Power):
    rule = (
        "Draws a random card from a seat each time that it names it, and its other replacements from the "
        "deck."
    )
    when = OWN_DRAW
    usage = "CARDS from SEATS"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        most = len(player.cards)
        seats = tuple(sorted([other.seat for other in hand.others(player) for _ in other.cards[:most]]))
        rule = "Mutant names no more seats than discards, and none more often than it has cards"
        return (
            some_of(player.cards, "Mutant discards cards that it holds"),
            Pick("from", "seat", seats, 0, min(most, len(seats)), "cards", prefix="from", rule=rule),
        )

    def resolve(self, hand: Hand, play: Play) -> None:
        player, cards, drew = play.player, play.held, 0
        named = play.targets[: len(cards)]
        with piles.replacing(hand, player, cards):
            for other in dict.fromkeys(named):
                taken = piles.at_random(hand, other, named.count(other))
                piles.hand_over(hand, other, player, taken)
                drew += len(taken)
            drew += piles.draw(hand, player, len(cards) - drew)
        drawing.end_turn(hand, player, drew)
