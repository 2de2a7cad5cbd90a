"""What a viewer may know, built up fact by fact in the shape of the API's CosmicView."""

from typing import Any

from facedown.engine.cosmic import betting, pots
from facedown.engine.cosmic.between_hands import name_of
from facedown.engine.cosmic.cards import in_order
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import OVER, STEP
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.ranking import default_five, rank
from facedown.engine.cosmic.units import Edict, Play


def public(hand: Hand) -> dict[str, Any]:
    current_bet = hand.current_bet
    return {
        "hand_number": hand.number,
        "hands": hand.options.hands,
        "phase": hand.phase,
        "step": STEP.get(hand.phase, 0),
        "dealer": hand.dealer,
        "seats": [_seat(hand, player, current_bet) for player in hand.seats.values()],
        "pot": hand.pot,
        "pots": [
            {"amount": pot.chips, "eligible": [player.seat for player in pot.eligible]}
            for pot in pots.main_and_side_pots(hand)
        ],
        "dead_money": hand.dead_money,
        "current_bet": current_bet,
        "low_ball": hand.low_ball,
        "sanity": hand.sanity,
        "decree": hand.decree.unit.name if hand.decree else "",
        "pending": [_play(play) for play in hand.pending],
        "deck_size": len(hand.deck),
        "discard_size": len(hand.discards),
        "played": [play.unit.name for play in hand.plays if isinstance(play.unit, Edict)],
        "winners": winners(hand) if hand.phase == OVER else [],
    }


def winners(hand: Hand) -> list[str]:
    most = max(player.chips for player in hand.players)
    return [seat for seat, player in hand.seats.items() if player.chips == most]


def _seat(hand: Hand, player: Player, current_bet: int) -> dict[str, Any]:
    alien, five = player.alien, player.five
    behind = player.bet < current_bet and player.can_bet
    return {
        "seat": player.seat,
        "chips": player.chips,
        "bet": player.bet,
        "to_call": min(player.chips, betting.cost_to_call(hand, player)) if behind else 0,
        "stake": player.stake.chips,
        "credit": player.stake.credit,
        "power": name_of(alien.power),
        "copy": name_of(alien.copy),
        "incarnation": name_of(alien.incarnation),
        "zapped": alien.zapped,
        "folded": player.folded,
        "all_in": player.all_in and not player.folded,
        "out": player.out,
        "hand_size": len(player.cards),
        "five": list(five or ()),
        "rank": "" if five is None else rank(five),
        "exposed": list(player.exposed),
        "has_drawn": player.drew is not None,
        "drew": player.drew or 0,
        "revisions": player.revisions,
        "used": list({use.unit.name: None for use in player.uses}),
        "marks": [mark.name for mark in player.marks],
    }


def _play(play: Play) -> dict[str, Any]:
    return {
        "seat": play.player.seat,
        "kind": play.unit.kind,
        "name": play.unit.name,
        "targets": [target.seat for target in play.targets],
        "text": play.text,
    }


def private(hand: Hand, player: Player) -> dict[str, Any]:
    five = default_five(player.cards, hand.low_ball)
    return {
        "hand": list(player.cards),
        "best_five": list(five),
        "best_rank": rank(five) if five else "",
        "sights": [{"rule": rule, "seat": seat, "cards": list(cards)} for rule, seat, cards in player.sights],
        "sealed_five": list(player.sealed),
    }


def position(hand: Hand) -> dict[str, Any]:
    """The table with all cards up. It is for scenarios and the admin, never for a player."""
    return {
        "phase": hand.phase,
        "hand_number": hand.number,
        "dealer": hand.dealer,
        "pot": hand.pot,
        "dead_money": hand.dead_money,
        "low_ball": hand.low_ball,
        "seats": [
            _seat(hand, player, hand.current_bet)
            | {"power": name_of(player.alien.power) or "none", "hand": list(player.cards)}
            for player in hand.seats.values()
        ],
        "deck": list(hand.deck),
        "discards": list(in_order(card for card, _ in hand.discards)),
        "in_play": [play.unit.name for play in hand.pending if isinstance(play.unit, Edict)],
        "winners": winners(hand) if hand.phase == OVER else [],
    }
