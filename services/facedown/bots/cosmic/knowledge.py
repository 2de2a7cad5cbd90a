"""From a Situation to the numbers that a bot bets by."""

from collections.abc import Mapping

from facedown.bots.cosmic import features
from facedown.bots.cosmic.features import HINTED, SEEN, SEEN_BEFORE_DRAW, UNKNOWN, Knowledge
from facedown.bots.cosmic.hands import holding, standing
from facedown.bots.cosmic.story import IF_NO, IF_YES, Record, Sighting
from facedown.bots.situation import Situation
from facedown.engine import Seat, View
from facedown.engine.cosmic.cards import COMPROMISE

BEFORE_DRAW = ("opening", "bet1", "interval", "draw")
POWER_BITS = {
    "sniveler": features.SNIVELER,
    "magnet": features.MAGNET,
    "trader": features.TRADER,
    "macron": features.MACRON,
}


def active_powers(seat: View) -> list[str]:
    """Of a seat in the view."""
    names = (seat["power"], seat["incarnation"], seat["copy"])
    return [] if seat["zapped"] else [name for name in names if name]


def is_in_hand(seat: View) -> bool:
    return not (seat["folded"] or seat["out"])


def compromise_odds(deck: Mapping[str, int]) -> float:
    return deck.get(COMPROMISE, 0) / sum(deck.values())


def read_knowledge(situation: Situation, records: Mapping[Seat, Record]) -> Knowledge:
    view, seats = situation.view, situation.view["seats"]
    told = [records[seat["seat"]] for seat in seats]
    me = [seat["seat"] for seat in seats].index(situation.seat)
    held = holding(tuple(view["hand"]), view["low_ball"])
    odds = compromise_odds(situation.options["deck"])
    guesses = [_guess(records[seat["seat"]].sighting, seat, view["low_ball"], odds) for seat in seats]
    compromises, standings, certainty = zip(*guesses, strict=True)
    return Knowledge(
        me=me,
        holding=held._replace(edicts=0) if view["sanity"] else held,
        to_call=seats[me]["to_call"],
        has_drawn=view["phase"] not in BEFORE_DRAW,
        low_ball=view["low_ball"],
        hands_left=view["hands"] - view["hand_number"],
        ante=situation.options["ante"],
        compromise_odds=odds,
        dead_money=view["dead_money"],
        chips=[seat["chips"] for seat in seats],
        stakes=[seat["stake"] for seat in seats],
        credits=[seat["credit"] for seat in seats],
        in_hand=[is_in_hand(seat) for seat in seats],
        has_acted=[record.has_acted for record in told],
        early_bets=[record.early_bets for record in told],
        late_bets=[record.late_bets for record in told],
        drew=[seat["drew"] for seat in seats],
        powers=[
            sum({POWER_BITS.get(name, 0) for name in active_powers(seat) if name not in seat["used"]})
            for seat in seats
        ],
        compromises=compromises,
        standings=standings,
        certainty=certainty,
        actions=[record.actions for record in told],
    )


def _guess(sighting: Sighting, seat: View, low_ball: bool, odds: float) -> tuple[float, float, float]:
    """A seat's Compromises and standing, and the certainty of both. Seats are taken to keep Compromises."""
    unseen = sighting.drawn_since
    if sighting.is_whole:
        stands, certainty = standing(sighting.cards, low_ball), SEEN_BEFORE_DRAW if unseen else SEEN
    else:
        unseen += max(0, seat["hand_size"] - len(sighting.cards))
        stands, certainty = 0.5, HINTED if sighting.cards else UNKNOWN
    compromises = sighting.cards.count(COMPROMISE) + odds * unseen
    if sighting.has_many_compromises is not None and certainty < SEEN:
        compromises = IF_YES if sighting.has_many_compromises else min(IF_NO, compromises)
        certainty = max(HINTED, certainty)
    return compromises, stands, certainty
