"""For each game: how to change the cards that one viewer may not know, and nothing else."""

from random import Random

from facedown.engine import LegalMove, Seat
from facedown.engine.cockroach import Cockroach
from facedown.engine.cockroach.cards import in_order


def _redeal(piles: list[list[str]], random: Random) -> None:
    """Shuffle these piles together, and give each as many cards as it had."""
    cards = [card for pile in piles for card in pile]
    random.shuffle(cards)
    for pile in piles:
        pile[:] = [cards.pop() for _ in pile]


def cockroach(game: Cockroach, viewer: Seat | None, seat: Seat, move: LegalMove, random: Random) -> str:
    """Returns the seat's move as it is played in the changed game."""
    place = game.hands[seat].index(move.one("card")) if move.verb == "offer" else None
    hands = [hand for holder, hand in game.hands.items() if holder != viewer]
    travelling = [game.offer.card] if game.offer and viewer not in game.offer.seen else []
    _redeal([*hands, travelling], random)
    if travelling:
        game.offer.card = travelling[0]
    for hand in hands:
        hand[:] = in_order(hand)
    if place is None:
        return move.text
    return f"offer {move.one('target')} {game.hands[seat][place]} as {move.one('claim')}"


def cockroach_shows(game: Cockroach, viewer: Seat | None, seat: Seat, move: LegalMove) -> set[str]:
    """The kinds of happening through which the rules let this move show the viewer a hidden card."""
    if move.verb in ("accept", "reject") and viewer not in game.offer.seen:
        return {"took"}
    return {"saw"} if move.verb == "peek" and seat == viewer else set()


DISGUISES = {"cockroach": (cockroach, cockroach_shows)}
