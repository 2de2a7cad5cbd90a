"""A seat's turn in the draw."""

from facedown.engine.choices import Choice, Move, Pick
from facedown.engine.cosmic import piles
from facedown.engine.cosmic.asks import Offer
from facedown.engine.cosmic.cards import in_order
from facedown.engine.cosmic.hand import Discard, Hand, counted
from facedown.engine.cosmic.player import Player

DISCARD_RULE = "A seat discards only cards that it holds"
TAKE_RULE = "Replacements are taken from what other seats have discarded"
NOTHING_TO_TAKE = "Replacements come from the deck, unless Space Junk finds discards of other seats to take."


def offer(hand: Hand, player: Player) -> Offer:
    pile = in_order(card for card, _ in _takeable_discards(hand, player))
    rate, held = _cards_per_discard(player), len(player.cards)

    def discards(least: int, most: int) -> Pick:
        return Pick("cards", "card", player.cards, least, most, rule=DISCARD_RULE)

    def take(most: int, within: str = "") -> Pick:
        return Pick("take", "card", pile, 0, min(most, len(pile)), within, prefix="take", rule=TAKE_RULE)

    forms: list[tuple[Pick, ...]]
    if not pile:
        forms = [(discards(0, held),)]
    elif rate == 1:
        forms = [(discards(0, held), take(held, within="cards"))]
    else:  # a slot can be bounded by another's size, but not by a multiple of it
        forms = [(discards(count, count), take(count * rate)) for count in range(held + 1)]
    return tuple([Choice("draw", slots) for slots in forms]), Move("draw")


def act(hand: Hand, player: Player, move: Move) -> None:
    cards, taken = move.many("cards"), move.many("take")
    with piles.replacing(hand, player, cards):
        for card in taken:
            hand.discards.remove(next(each for each in _takeable_discards(hand, player) if each.card == card))
        if taken:
            text = f"{player} takes {counted(len(taken), 'card')} from the discard pile."
            hand.tell("salvaged", text, player, amount=len(taken))
            piles.receive(hand, player, taken)
        drawn = piles.draw(hand, player, len(cards) * _cards_per_discard(player) - len(taken))
    end_turn(hand, player, len(taken) + drawn)


def end_turn(hand: Hand, player: Player, drew: int) -> None:
    player.drew = drew
    hand.to_draw.remove(player)


def refusal(hand: Hand, player: Player, words: list[str]) -> str | None:
    """The rule against a typed draw that has a part which is not on offer."""
    return NOTHING_TO_TAKE if "take" in words and not _takeable_discards(hand, player) else None


def _cards_per_discard(player: Player) -> int:
    cards = 1
    for rule in player.rules:
        cards = rule.draw_rate(cards)
    return cards


def _takeable_discards(hand: Hand, player: Player) -> list[Discard]:
    return [Discard(*discard) for rule in player.rules for discard in rule.salvage(hand, player)]
