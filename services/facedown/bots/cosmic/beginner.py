"""The easy bot of Cosmic Poker. It uses its power and asks for refunds, but plays no Edict."""

from dataclasses import replace

from facedown.bots.cosmic.hands import ending
from facedown.bots.cosmic.outlook import BEFORE_DRAW
from facedown.bots.cosmic.strong import strong
from facedown.bots.situation import Situation
from facedown.engine import Move, Range


def easy(situation: Situation) -> Move:
    if situation.view["asking"] == "bet":
        return _bet(situation)
    choices = tuple(choice for choice in situation.prompt.choices if not choice.verb.startswith("edict"))
    return strong(replace(situation, prompt=replace(situation.prompt, choices=choices)))


def _bet(situation: Situation) -> Move:
    """Bets half the pot on a good five, and calls with a fair one. It never bluffs, and never raises."""
    view, prompt = situation.view, situation.prompt
    me = next(seat for seat in view["seats"] if seat["seat"] == situation.seat)
    merit = ending(tuple(view["hand"]), view["low_ball"]).standing + 0.25 * (view["phase"] in BEFORE_DRAW)
    if prompt.offers("call") and merit > 0.3 + 0.5 * me["to_call"] / max(1, me["chips"]):
        return Move("call")
    for choice in prompt.choices:
        if choice.verb == "bet" and merit > 0.6 and isinstance(span := choice.slots[0], Range):
            return Move("bet", {"amount": min(span.most, max(span.least, view["pot"] // 2))})
    return prompt.default
