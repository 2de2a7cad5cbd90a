"""How cards move between the deck, the hands and the discard pile. Counts are public; faces are not."""

from collections.abc import Iterator
from contextlib import contextmanager

from facedown.engine.cosmic.cards import DEAL, Cards, beyond, in_order, spelled
from facedown.engine.cosmic.hand import Discard, Hand, counted
from facedown.engine.cosmic.player import Player


def deal(hand: Hand) -> None:
    """One card at a time, clockwise, until each seat has its number or the deck is empty."""
    short = {player: _deal_size(player) - len(player.cards) for player in hand.players}
    takers = [player for lap in range(max(short.values())) for player in short if lap < short[player]]
    for player, card in zip(takers, hand.deck, strict=False):
        player.cards += (card,)
    del hand.deck[: len(takers)]
    for player in hand.players:
        player.cards = in_order(player.cards)
        hand.whisper("dealt", f"{player} is dealt {spelled(player.cards)}.", player, player.cards)
    hand.dealt = [player.cards for player in hand.seats.values()], tuple(hand.deck)


def _deal_size(player: Player) -> int:
    cards = DEAL
    for rule in player.rules:
        cards = rule.deal_size(cards)
    return cards


def draw(hand: Hand, player: Player, count: int) -> int:
    """From the deck, and then from the shuffled discard pile. Returns how many cards there were."""
    if count > len(hand.deck) and hand.discards:
        hand.deck += hand.chance.shuffled(in_order(card for card, _ in hand.discards))
        hand.tell("reshuffled", "The discard pile is shuffled into a new deck.", amount=len(hand.discards))
        hand.discards.clear()
    cards = in_order(hand.deck[:count])
    del hand.deck[:count]
    what = counted(len(cards), "card") if cards else "nothing"
    hand.tell("drew", f"{player} draws {what}.", player, amount=len(cards))
    receive(hand, player, cards)
    return len(cards)


def discard(hand: Hand, player: Player, cards: Cards) -> None:
    _lay_down(hand, player, cards)
    to_pile(hand, player, cards)


@contextmanager
def replacing(hand: Hand, player: Player, cards: Cards) -> Iterator[None]:
    """Discard in order to draw. The cards reach the pile afterwards, so no reshuffle brings them back."""
    for rule in player.rules:
        cards = rule.parts_with(hand, player, cards)
    _lay_down(hand, player, cards)
    yield
    to_pile(hand, player, cards)


def to_pile(hand: Hand, owner: Player, cards: Cards, played: bool = False) -> None:
    for rule, player in hand.in_force():
        cards = rule.lets_through(hand, player, owner, cards, played)
    hand.discards += [Discard(card, None if played else owner) for card in cards]


def hand_over(hand: Hand, giver: Player, taker: Player, cards: Cards, face_up: bool = False) -> None:
    what = spelled(cards) if face_up else counted(len(cards), "card")
    text = f"{taker} gets {what} from {giver}."
    hand.tell("moved", text, giver, taker, cards=cards if face_up else (), amount=len(cards))
    if face_up:
        giver.revealed = beyond(giver.revealed, cards)
        hand.note_revealed(taker, taker.revealed + cards)
    _release(hand, giver, cards)
    receive(hand, taker, cards)


def at_random(hand: Hand, player: Player, count: int) -> Cards:
    """That many of the seat's cards, or all of them."""
    return in_order(hand.chance.shuffled(player.cards)[:count])


def receive(hand: Hand, player: Player, cards: Cards) -> None:
    if cards:
        player.gain(cards)
        hand.whisper("got", f"{player} gets {spelled(cards)}.", player, cards)


def _lay_down(hand: Hand, player: Player, cards: Cards) -> None:
    if cards:
        hand.tell("discarded", f"{player} discards {counted(len(cards), 'card')}.", player, amount=len(cards))
        _release(hand, player, cards)


def _release(hand: Hand, player: Player, cards: Cards) -> None:
    if cards:
        player.lose(cards)
        hand.whisper("lost", f"{player} parts with {spelled(cards)}.", player, cards)
