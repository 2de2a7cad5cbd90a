"""How to change the cards that one viewer may not know, and what the rules then let a move show it."""

from random import Random

from facedown.engine import IllegalMove, LegalMove, Move, Pick, Seat
from facedown.engine.cosmic import Cosmic
from facedown.engine.cosmic.cards import among, in_order, without
from facedown.engine.cosmic.hand import Discard
from facedown.engine.cosmic.plays import UNITS
from facedown.engine.sampling import fill

# Listed from the rules, and not read from the units, so that a unit that is wrongly `aloud` is caught.
NAMED_ALOUD = ("sniveler", "finder", "seeker", "cavalry", "clone", "filch")


def disguise(game: Cosmic, viewer: Seat | None, seat: Seat, move: LegalMove, random: Random) -> str:
    """Deal every hidden card afresh. Returns the seat's move in the changed game, with other secret cards."""
    asking, name = game.public_view()["asking"], move.verb.split()[-1]
    secret = seat != viewer and name not in NAMED_ALOUD and (name != "show" or asking == "show")
    needed = () if secret else move.many("cards")
    if move.verb.startswith("edict"):
        needed = (name,)
    elif move.verb == "give":
        needed = game.state.pending[-1].move.many("card")
    for _ in range(200):
        _redeal(game, viewer, seat, needed, random)
        game._prompts.clear()
        try:
            return game.check(seat, _with_other_cards(game, seat, move, random) if secret else move).text
        except IllegalMove:  # Sniveler has been dealt the card that it whines for
            continue
    raise AssertionError(f"No disguise allows {move.text}.")


def _redeal(game: Cosmic, viewer: Seat | None, seat: Seat, needed: tuple, random: Random) -> None:
    hand, hidden = game.state, {}
    kept = {player: len(among(player.keeps_hidden, player.hidden)) for player in hand.players}
    for player in hand.players:
        if player.seat != viewer:
            declared = [card for play in hand.pending if play.player is player for card in play.held]
            fixed = (*player.sealed, *declared, *(needed if player.seat == seat else ()))
            hidden[player] = without(player.hidden, among(fixed, player.hidden))
    sees_pile = viewer in game.waiting and any(
        each.rule == "space-junk" for each in hand.seats[viewer].sights
    )
    unseen = [
        place for place, (_, by) in enumerate(hand.discards) if by and by.seat != viewer and not sees_pile
    ]
    cards = [*hand.deck, *(hand.discards[place].card for place in unseen)]
    cards += [card for each in hidden.values() for card in each]
    random.shuffle(cards)
    for player, old in hidden.items():
        player.cards = in_order([*without(player.cards, old), *(cards.pop() for _ in old)])
        player.keeps_hidden = tuple(random.sample(player.hidden, kept[player]))
    for place in unseen:
        hand.discards[place] = Discard(cards.pop(), hand.discards[place].by)
    hand.deck[:] = cards


def _with_other_cards(game: Cosmic, seat: Seat, move: LegalMove, random: Random) -> Move:
    choices = game.prompt(seat).choices
    if game.public_view()["asking"] in ("show", "discard"):  # even whether it shows is sealed
        return fill(random.choice(choices), random.randrange)
    offered = next(choice for choice in choices if choice.verb == move.verb)
    options = {
        slot.name: slot.options for slot in offered.slots if isinstance(slot, Pick) and slot.of == "card"
    }
    others = {name: tuple(random.sample(options[name], len(move.many(name)))) for name in options}
    return Move(move.verb, {**move.values, **others})


def shows(game: Cosmic, viewer: Seat | None, seat: Seat, move: LegalMove) -> set[str]:
    """The kinds of happening through which the rules let this move tell the viewer of a hidden card."""
    hand, asking = game.state, game.public_view()["asking"]
    plays = {(play.unit.name, play.player.seat) for play in hand.pending}
    if move.verb in UNITS:
        plays.add((UNITS[move.verb].name, seat))
    in_force = plays | {(rule.name, player.seat) for rule, player in hand.in_force()}
    resolving, names = {name for name, _ in plays}, {name for name, _ in in_force}
    allowed = {
        "dealt got lost": viewer is not None,
        "saw": {("mind", viewer), ("finder", viewer)} & plays or ("space-junk", viewer) in in_force,
        "showed": (asking == "show" and len(game.waiting) == 1) or (hand.phase == "showdown" and plays),
        "exposed": "aura" in resolving,
        "answered": {"seeker", "finder"} & resolving,
        "picked-up": "vulch" in names,
        "kept carried": "keeper" in names,
        "discarded": asking == "discard",
    }
    return {kind for kinds, so in allowed.items() if so for kind in kinds.split()}
