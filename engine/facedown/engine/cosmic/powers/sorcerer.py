from facedown.engine.choices import Choice, Pick
from facedown.engine.cosmic import drawing, piles
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import OWN_DRAW
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Sorcerer(Power):
    rule = "In place of its draw, takes random cards from a seat and gives it as many of its own."
    when = OWN_DRAW
    usage = "SEAT CARDS"

    def choices(self, hand: Hand, player: Player) -> list[Choice]:
        """One choice for each number of cards that some seat can match."""
        matching: dict[int, list[Player]] = {}
        for other in hand.others(player):
            matching.setdefault(min(len(player.cards), len(other.cards)), []).append(other)
        rule = "Sorcerer trades cards that it holds, as far as the other seat has a card to match"
        return [
            Choice(
                self.verb,
                (target(others), Pick("cards", "card", player.cards if most else (), 1, most, rule=rule)),
            )
            for most, others in matching.items()
        ]

    def resolve(self, hand: Hand, play: Play) -> None:
        player, other, cards = play.player, play.target, play.held
        taken = piles.at_random(hand, other, len(cards))
        piles.hand_over(hand, other, player, taken)
        piles.hand_over(hand, player, other, cards[: len(taken)])
        drawing.end_turn(hand, player, len(taken))
