"""Which cards go with which seat into the next hand."""

from collections import Counter
from collections.abc import Iterable

from facedown.engine.cosmic.cards import Card, Cards, among, beyond, in_order, union, without
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.player import Player


def claimable(hand: Hand, owners: Iterable[Player]) -> Cards:
    """What Clone or Filch may name of these seats' cards. It follows from public facts alone."""
    cards = [card for owner in owners for card in union(owner.five or (), owner.revealed)]
    # One card can be revealed by two seats in turn, and so be counted twice.
    return (
        among(cards, Counter(hand.options.deck).elements())
        if hand.options.keep_any_revealed
        else in_order(cards)
    )


def settle_claims(hand: Hand) -> dict[Player, Cards]:
    """Owners keep their cards first. Then each Filch, clockwise, takes the first free copy clockwise."""
    for rule, player in hand.in_force():
        rule.before_carrying(hand, player)
    carried: dict[Player, list[Card]] = {player: [] for player in hand.players}
    copies_left = dict(hand.options.deck)

    def carry(player: Player, cards: Iterable[Card]) -> None:
        for card in cards:
            if copies_left[card]:
                copies_left[card] -= 1
                carried[player].append(card)

    unclaimed = {}
    for player in hand.players:
        if player.keeps_hidden:
            carry(player, among(player.keeps_hidden, player.hidden))
        unclaimed[player] = player.shown
        if player.revealed:
            unclaimed[player] += beyond(player.revealed, [*(player.five or ()), *carried[player]])
    for player in hand.live:
        if player.keeps_shown:
            kept = among(player.keeps_shown, unclaimed[player])
            unclaimed[player] = without(unclaimed[player], kept)
            carry(player, kept)
    for player in hand.live:
        for card in player.claims:
            if owner := next(
                (each for each in unclaimed if each is not player and card in unclaimed[each]), None
            ):
                unclaimed[owner] = without(unclaimed[owner], [card])
                carry(player, [card])
    for player, cards in carried.items():
        if cards:
            hand.tell(
                "carried", f"{player} carries {counted(len(cards), 'card')}.", player, amount=len(cards)
            )
    return {player: in_order(cards) for player, cards in carried.items()}
