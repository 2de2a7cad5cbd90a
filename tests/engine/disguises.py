"""For each game: how to change the cards that one viewer may not know, and nothing else.

A disguise changes a game in place, and returns the next move as it is played in the changed game.
"""

from collections.abc import Callable
from random import Random

from facedown.engine import Happening, LegalMove, Move, Seat
from facedown.engine.cockroach import Cockroach
from facedown.engine.cockroach.cards import in_order
from facedown.engine.cosmic import Cosmic
from facedown.engine.cosmic.cards import among, without
from facedown.engine.cosmic.cards import in_order as in_cosmic_order
from facedown.engine.cosmic.plays import UNITS

# Whether the rules let a happening of the next move tell the viewer of a hidden card.
Shows = Callable[[Happening], bool]


def _redeal(piles: list[list[str]], random: Random) -> None:
    """Shuffle these piles together, and give each as many cards as it had."""
    cards = [card for pile in piles for card in pile]
    random.shuffle(cards)
    for pile in piles:
        pile[:] = [cards.pop() for _ in pile]


def cockroach(game: Cockroach, viewer: Seat | None, seat: Seat, move: LegalMove, random: Random) -> str:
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


def cockroach_shows(game: Cockroach, viewer: Seat | None) -> Shows:
    unseen = game.offer and viewer not in game.offer.seen
    return lambda each: unseen and (each.kind == "took" or (each.kind == "saw" and each.seat == viewer))


def cosmic(game: Cosmic, viewer: Seat | None, seat: Seat, move: LegalMove, random: Random) -> Move:
    hand, mover = game.state, game.state.seats[seat]
    unit = UNITS.get(move.verb)
    in_secret = seat != viewer and (
        move.verb == "draw" or game.view(None)["asking"] == "show" or (unit and not unit.aloud)
    )
    named = list(move.many("cards")) if in_secret else []

    fixed, free = {}, {}
    for player in hand.players:
        # Cards that are face up, or on which a move already made depends, stay where they are.
        declared = [card for play in hand.pending if play.player is player for card in play.held]
        needed = [*(player.five or ()), *player.sealed, *player.keeps_hidden, *declared]
        if player is mover and not in_secret:
            needed += move.many("cards")
        if player is mover and unit and unit.kind == "edict":
            needed += [unit.name]
        if player.seat == viewer or (player is mover and move.verb in ("discard", "give", "power sniveler")):
            needed = player.cards
        fixed[player] = among(needed, player.cards)
        free[player] = list(without(player.cards, fixed[player]))
    # The cards that the move names in secret change with the rest, so it is followed by their places.
    moving = among(named, free[mover])
    free[mover] = [*moving, *without(free[mover], moving)]

    junked = any(mark.name == "space-junk" for player in hand.live for mark in player.marks)
    buried = [] if junked else [place for place, each in enumerate(hand.discards) if each.by]
    discards = [hand.discards[place].card for place in buried]
    _redeal([*free.values(), hand.deck, discards], random)
    for player in hand.players:
        player.cards = in_cosmic_order([*fixed[player], *free[player]])
    for place, card in zip(buried, discards, strict=True):
        hand.discards[place] = hand.discards[place]._replace(card=card)
    if not named:
        return move
    return Move(move.verb, {**move.values, "cards": (*without(named, moving), *free[mover][: len(moving)])})


def cosmic_shows(game: Cosmic, viewer: Seat | None) -> Shows:
    sealing = game.view(None)["asking"] == "show" and len(game.waiting) > 1

    def shows(each: Happening) -> bool:
        match each.kind:
            case "dealt" | "got" | "saw":
                return each.seat == viewer
            case "showed":
                return not sealing
            case "moved":
                return game.view(None)["played"][-1:] == ["finder"]
        # Aura; Seeker and Finder; and how many Edicts Vulch and Keeper get.
        return each.kind in ("exposed", "answered", "picked-up", "kept", "carried")

    return shows


DISGUISES = {"cockroach": (cockroach, cockroach_shows), "cosmic": (cosmic, cosmic_shows)}
