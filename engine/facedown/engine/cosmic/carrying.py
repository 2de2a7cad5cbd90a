"""Which cards go with which seat into the next hand."""

from facedown.engine.cosmic.cards import Cards, among, in_order, without
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.player import Player


def settle_claims(hand: Hand) -> dict[Player, Cards]:
    """Owners keep their cards first. Then each Filch, clockwise, takes the first free copy clockwise."""
    for rule, player in hand.in_force():
        rule.before_carrying(hand, player)
    carried, unclaimed = {}, {}
    for player in hand.live:
        kept = among(player.keeps_shown, player.shown)
        carried[player] = kept + among(player.keeps_hidden, player.hidden)
        unclaimed[player] = without(player.shown, kept)
    for player in hand.live:
        for card in player.claims:
            if owner := next((other for other in hand.others(player) if card in unclaimed[other]), None):
                unclaimed[owner] = without(unclaimed[owner], [card])
                carried[player] += (card,)
    for player, cards in carried.items():
        if cards:
            hand.tell(
                "carried", f"{player} carries {counted(len(cards), 'card')}.", player, amount=len(cards)
            )
    return {player: in_order(cards) for player, cards in carried.items()}
