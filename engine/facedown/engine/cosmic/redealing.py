"""Another deal of the cards that one viewer cannot see, for checks of secrecy."""

from facedown.engine.choices import Seat
from facedown.engine.cosmic.cards import among, in_order, without
from facedown.engine.cosmic.hand import Discard, Hand
from facedown.engine.generator import Dice


def redeal(hand: Hand, viewer: Seat | None, dice: Dice) -> None:
    """A card stays where it is if a move already made has named it."""
    hidden = {}
    for player in hand.live:
        if player.seat != viewer:
            declared = [card for play in hand.pending if play.player is player for card in play.held]
            named = (*player.sealed, *player.keeps_hidden, *declared)
            hidden[player] = without(player.hidden, among(named, player.hidden))
    sees_pile = viewer and any(sight.rule == "space-junk" for sight in hand.seats[viewer].sights)
    buried = [
        place for place, (_, by) in enumerate(hand.discards) if by and by.seat != viewer and not sees_pile
    ]
    cards = [*hand.deck, *(hand.discards[place].card for place in buried)]
    cards = dice.shuffled(cards + [card for each in hidden.values() for card in each])
    for player, old in hidden.items():
        player.cards = in_order([*without(player.cards, old), *(cards.pop() for _ in old)])
    for place in buried:
        hand.discards[place] = Discard(cards.pop(), hand.discards[place].by)
    hand.deck[:] = cards
