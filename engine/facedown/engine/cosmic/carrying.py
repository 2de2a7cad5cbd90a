"""Which cards go with which seat into the next hand."""

from collections import Counter
from collections.abc import Iterable, Iterator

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
    """How many cards a seat carries is public, so it must not depend on the face of a hidden card."""
    for rule, player in hand.in_force():
        rule.before_carrying(hand, player)
    carried: dict[Player, list[Card]] = {player: [] for player in hand.players}
    copies_left = Counter(hand.options.deck)

    def carry(player: Player, card: Card) -> bool:
        if is_there := copies_left[card] > 0:
            copies_left[card] -= 1
            carried[player].append(card)
        return is_there

    for player, card in _open_claims(hand):
        carry(player, card)
    robbed = [
        player
        for player in hand.players
        for card in among(player.keeps_hidden, player.hidden)
        if not carry(player, card)
    ]
    if robbed:
        spare = hand.generator.dice(f"hand {hand.number} carry").shuffled(in_order(copies_left.elements()))
        for player, card in zip(robbed, spare, strict=False):
            carry(player, card)
    for player, cards in carried.items():
        if cards:
            hand.tell(
                "carried", f"{player} carries {counted(len(cards), 'card')}.", player, amount=len(cards)
            )
    return {player: in_order(cards) for player, cards in carried.items()}


def _open_claims(hand: Hand) -> Iterator[tuple[Player, Card]]:
    """Owners keep their cards first. Then each Filch, clockwise, takes the first free copy clockwise."""
    unclaimed = {
        player: player.shown + player.slipped + beyond(player.revealed, player.five or ())
        for player in hand.players
    }
    for player in hand.live:
        kept = among(player.keeps_shown, unclaimed[player])
        unclaimed[player] = without(unclaimed[player], kept)
        yield from ((player, card) for card in kept)
    for player in hand.live:
        for card in player.claims:
            if owner := next(
                (each for each in unclaimed if each is not player and card in unclaimed[each]), None
            ):
                unclaimed[owner] = without(unclaimed[owner], [card])
                yield player, card
