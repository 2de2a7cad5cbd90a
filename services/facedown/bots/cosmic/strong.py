"""The strong bot of Cosmic Poker: first any play that has a purpose, then the answer to what was asked."""

from facedown.bots.cosmic import edicts, powers
from facedown.bots.cosmic.betting import bet
from facedown.bots.cosmic.hands import best_picks, discards, least_useful
from facedown.bots.cosmic.outlook import Outlook
from facedown.bots.cosmic.showdown import best_payoff, sealed_five
from facedown.bots.cosmic.tactics import pick
from facedown.bots.situation import Situation
from facedown.engine import Choice, Move, Split
from facedown.engine.cosmic.cards import COMPROMISE, without
from facedown.engine.cosmic.ranking import default_five

# In the order in which they are considered.
TACTICS = {f"power {name}": tactic for name, tactic in powers.TACTICS.items()} | {
    f"edict {name}": tactic for name, tactic in edicts.TACTICS.items()
}
_PRIORITY = {verb: place for place, verb in enumerate(TACTICS)}


def strong(situation: Situation) -> Move:
    outlook, prompt = Outlook(situation), situation.prompt
    plays = [choice for choice in prompt.choices if choice.verb in TACTICS]
    for choice in sorted(plays, key=lambda choice: _PRIORITY[choice.verb]):
        if (values := TACTICS[choice.verb](outlook, choice)) is not None:
            return Move(choice.verb, values)
    match situation.view["asking"]:
        case "bet":
            return bet(outlook)
        case "draw":
            return _draw(outlook)
        case "show" | "window" if prompt.offers("show"):
            return _show(outlook)
        case "discard":
            return _discard(outlook, prompt.choices[0])
        case "give" if prompt.offers("give") and _gives(outlook):
            return Move("give")
        case "levy" if isinstance(levy := prompt.choices[0].slots[0], Split):
            return _levy(outlook, levy)
    return prompt.default


def _draw(outlook: Outlook) -> Move:
    cards = discards(outlook.hand, outlook.low_ball)
    for choice in outlook.situation.prompt.choices:
        if (
            choice.verb == "draw"
            and choice.slots[1:]
            and pick(choice).least <= len(cards) <= pick(choice).most
        ):
            pile, kept = pick(choice, 1), without(outlook.hand, cards)
            taken = best_picks(kept, pile.options, pile.bound({"cards": cards}), outlook.low_ball)
            return Move("draw", {"cards": cards, "take": taken})
    return Move("draw", {"cards": cards})


def _show(outlook: Outlook) -> Move:
    match outlook.phase:
        case "show":
            return Move("show", {"cards": sealed_five(outlook)})
        case "showdown":
            five = best_payoff(outlook)[1]
            shows = five != tuple(outlook.me["five"])
        case "closing":  # it has won unseen, and only Clone gains by showing
            five = default_five(outlook.hand, outlook.low_ball)
            shows = "clone" in (outlook.me["power"], outlook.me["copy"], outlook.me["incarnation"])
        case _:  # for Victory Boon
            five = default_five(outlook.hand, low_ball=False)
            shows = COMPROMISE not in five
    return Move("show", {"cards": five}) if shows else Move("pass")


def _discard(outlook: Outlook, choice: Choice) -> Move:
    order = least_useful(outlook.hand, outlook.low_ball)
    slots = [pick(choice, place) for place in range(len(choice.slots))]
    return Move("discard", {slot.name: (min(slot.options, key=order.index),) for slot in slots})


def _gives(outlook: Outlook) -> bool:
    """A card is cheaper than the pot. Money may not be."""
    whines = [each.amount for each in outlook.situation.happenings if each.kind == "whined"]
    return bool(whines) and whines[-1] < outlook.chance * outlook.view["pot"] + 1


def _levy(outlook: Outlook, levy: Split) -> Move:
    """The richest pay first."""
    shares, owed = {}, levy.total
    for seat in sorted(levy.caps, key=lambda seat: -levy.caps[seat]):
        shares[seat] = min(owed, levy.caps[seat])
        owed -= shares[seat]
    return Move("levy", {"shares": shares})
