"""A bot's move in Cosmic Poker: first any play that has a purpose, then the answer to what was asked."""

from collections.abc import Mapping

from facedown.bots.cosmic import edicts, powers
from facedown.bots.cosmic.hands import best_picks, least_useful
from facedown.bots.cosmic.knowledge import active_powers
from facedown.bots.cosmic.outlook import Outlook, Policy
from facedown.bots.cosmic.showdown import best_payoff, candidates, sealed_five
from facedown.bots.cosmic.tactics import Tactic, pick
from facedown.bots.situation import Situation
from facedown.engine import Choice, Move, Range, Split
from facedown.engine.cosmic.cards import COMPROMISE, without
from facedown.engine.cosmic.ranking import default_five

# In the order in which they are considered.
POWER_TACTICS = {f"power {name}": tactic for name, tactic in powers.TACTICS.items()}
TACTICS = POWER_TACTICS | {f"edict {name}": tactic for name, tactic in edicts.TACTICS.items()}
_PRIORITY = {verb: place for place, verb in enumerate(TACTICS)}


def play(policy: Policy, situation: Situation, tactics: Mapping[str, Tactic] = TACTICS) -> Move:
    outlook, prompt = Outlook(situation, policy), situation.prompt
    plays = [choice for choice in prompt.choices if choice.verb in tactics]
    for choice in sorted(plays, key=lambda choice: _PRIORITY[choice.verb]):
        if (values := tactics[choice.verb](outlook, choice)) is not None:
            return Move(choice.verb, values)
    match situation.view["asking"]:
        case "bet":
            return _bet(outlook)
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


def _bet(outlook: Outlook) -> Move:
    if outlook.is_folding:
        return Move("fold")
    for choice in outlook.situation.prompt.choices:
        if outlook.bet > 0 and choice.verb in ("bet", "raise") and isinstance(span := choice.slots[0], Range):
            # Amounts are in credit, of which Macron's chips buy more.
            is_macron = outlook.phase == "bet1" and "macron" in active_powers(outlook.me)
            total = outlook.view["current_bet"] + round(outlook.bet * (4 if is_macron else 1))
            return Move(choice.verb, {"amount": min(span.most, max(span.least, total))})
    return Move("call" if outlook.situation.prompt.offers("call") else "check")


def _draw(outlook: Outlook) -> Move:
    cards = outlook.discards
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
            five = candidates(outlook)[-1]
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
    """To Sniveler, which otherwise takes the pot: always a card, and chips up to its own claim on the pot."""
    whines = [each.amount for each in outlook.situation.happenings if each.kind == "whined"]
    refund = outlook.me["stake"] * outlook.holding.compromises / 2
    return bool(whines) and whines[-1] < max(outlook.chance * outlook.view["pot"], refund) + 1


def _levy(outlook: Outlook, levy: Split) -> Move:
    """The richest pay first."""
    shares, owed = {}, levy.total
    for seat in sorted(levy.caps, key=lambda seat: -levy.caps[seat]):
        shares[seat] = min(owed, levy.caps[seat])
        owed -= shares[seat]
    return Move("levy", {"shares": shares})
