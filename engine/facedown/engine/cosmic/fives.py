"""Picking a five, turning it up, and changing it."""

from collections.abc import Callable

from facedown.engine.choices import Choice, Move, Pick
from facedown.engine.cosmic.asks import Ask, Flow, Offer
from facedown.engine.cosmic.cards import Cards, among, spelled
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.ranking import default_five, rank

RULE = "A seat shows five of its cards, or all of them if it has fewer"


def choice(player: Player) -> Choice:
    size = min(5, len(player.cards))
    return Choice("show", (Pick("cards", "card", player.cards, size, size, rule=RULE),))


def offer(hand: Hand, player: Player) -> Offer:
    return (choice(player),), Move("show", {"cards": default_five(player.cards, hand.low_ball)})


def pick_in_secret(hand: Hand, offer: Callable[[Player], Offer]) -> Flow[dict[Player, Cards]]:
    """Each seat in the hand picks unseen. Returns the fives of those that did not pass, clockwise."""
    ask = Ask("show", hand.live[:], offer, "Each seat is picking its five.")
    fives = {}
    while ask.players:
        player, move = yield ask
        ask.players.remove(player)
        hand.tell("sealed", f"{player} has chosen.", player)
        if move.verb == "show":
            fives[player] = player.sealed = move.many("cards")
    for player in fives:
        player.sealed = ()
    return {player: fives[player] for player in hand.live if player in fives}


def announce(hand: Hand, player: Player, five: Cards) -> None:
    text = f"{player} shows {spelled(five)}: {rank(five).replace('-', ' ')}."
    hand.note_revealed(player, five)
    hand.tell("showed", text, player, cards=five, word=rank(five))


def turn_up(hand: Hand, player: Player, five: Cards) -> None:
    player.five = five
    announce(hand, player, five)


def revise(hand: Hand, player: Player, move: Move) -> None:
    player.revisions -= 1
    turn_up(hand, player, move.many("cards"))


def allow_revisions(hand: Hand, times: int) -> None:
    for player in hand.live:
        player.revisions = times


def replace_broken(hand: Hand) -> None:
    """A five that has lost a card, or is short while its seat holds more, becomes the default five."""
    for player in hand.live if hand.phase == "showdown" else ():
        five = player.five or ()
        if among(five, player.cards) != five or len(five) < min(5, len(player.cards)):
            turn_up(hand, player, default_five(player.cards, hand.low_ball))


# Released names
sealed = pick_in_secret
mend = replace_broken
