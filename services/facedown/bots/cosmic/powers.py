"""When, and at whom, the strong bot uses each power that has a move."""

from collections import Counter

from facedown.bots.cosmic.hands import discards, hunting_discards, least_useful, standing
from facedown.bots.cosmic.knowledge import active_powers
from facedown.bots.cosmic.outlook import Outlook
from facedown.bots.cosmic.showdown import best_payoff
from facedown.bots.cosmic.story import SEEKER_ASKS_FOR
from facedown.bots.cosmic.tactics import Tactic, at_threat, last_chance, pick, power_value
from facedown.engine import Choice
from facedown.engine.choices import Values
from facedown.engine.cosmic.cards import COMPROMISE, DEAL, Cards, among, in_order, is_attack, without
from facedown.engine.cosmic.ranking import best, default_five


def aura(outlook: Outlook, choice: Choice) -> Values | None:
    return {}


def cavalry(outlook: Outlook, choice: Choice) -> Values | None:
    """When it cannot win itself, it arms a seat that then can."""
    fives = {seat["seat"]: tuple(seat["five"]) for seat in (outlook.me, *outlook.rivals)}
    if outlook.me["seat"] in best(fives, outlook.low_ball):
        return None
    spare = tuple(card for card in outlook.hand if card != COMPROMISE)
    for seat in pick(choice).options:
        armed = default_five(in_order(fives[seat] + spare), outlook.low_ball)
        gift = without(armed, among(armed, fives[seat]))
        if gift and best(fives | {seat: armed}, outlook.low_ball) == [seat]:
            return {"target": (seat,), "cards": gift}
    return None


def take_best_power(outlook: Outlook, choice: Choice) -> Values | None:
    """Changeling and Insect go for the best power in sight."""
    worth = {
        s: power_value(outlook.seats[s]["power"], outlook.seats[s]["incarnation"])
        for s in pick(choice).options
    }
    seat = max(worth, key=worth.__getitem__)
    return {"target": (seat,)} if worth[seat] else None


def chosen(outlook: Outlook, choice: Choice) -> Values | None:
    cards = outlook.discards
    return {"cards": cards} if cards else None


def chronos(outlook: Outlook, choice: Choice) -> Values | None:
    """Draws again if it is beaten and has no refund to lose."""
    if best_payoff(outlook)[0] > outlook.me["stake"] * 0.9:
        return None
    return {"cards": tuple(least_useful(outlook.hand, outlook.low_ball)[: pick(choice).least])}


def carry(outlook: Outlook, choice: Choice) -> Values | None:
    """Clone and Filch keep Compromises or, failing that, a made hand. More than a deal is kept whole."""
    cards = pick(choice).options
    low_ball = any("anti-matter" in active_powers(seat) for seat in outlook.seats.values() if seat["chips"])
    thrown = hunting_discards(cards) if COMPROMISE in cards else discards(cards, low_ball)
    kept = cards if len(cards) > DEAL else without(cards, thrown)
    return {"cards": kept} if kept else None


def loser(outlook: Outlook, choice: Choice) -> Values | None:
    """A hand gains more from the draw played high, so it must be clearly better played low."""
    better_low = standing(outlook.hand, True) > standing(outlook.hand, False) + 0.2
    return {} if better_low and not outlook.low_ball else None


def magnet(outlook: Outlook, choice: Choice) -> Values | None:
    """Waits until the bets are in, and then throws out the most dangerous seat."""
    return {**at_threat(outlook, choice), "order": ("fold",)} if last_chance(outlook, "interval") else None


def mind(outlook: Outlook, choice: Choice) -> Values | None:
    """Looks on its first turn to bet after the draw."""
    return at_threat(outlook, choice)


def mutant(outlook: Outlook, choice: Choice) -> Values | None:
    """Takes all its replacements from the most dangerous seat."""
    cards, victims = outlook.discards, pick(choice, 1).options
    if not cards or not victims:
        return None
    victim = outlook.threat(dict.fromkeys(victims))
    return {"cards": cards, "from": (victim,) * min(len(cards), victims.count(victim))}


def philanthropist(outlook: Outlook, choice: Choice) -> Values | None:
    """A gift in closing takes the place of a dealt card, so the richest rival gets the rarest Attack."""
    junk = [card for card in pick(choice, 1).options if is_attack(card)]
    if outlook.phase != "closing" or not junk:
        return None
    richest = max(pick(choice).options, key=lambda seat: outlook.seats[seat]["chips"])
    return {"target": (richest,), "cards": (min(junk, key=outlook.situation.options["deck"].get),)}


def seeker(outlook: Outlook, choice: Choice) -> Values | None:
    """Before it bets after the draw, asks each rival about the Compromises that decide most large pots."""
    slots = [slot.name for slot in choice.slots]
    if outlook.phase != "bet2" or slots != ["target", "question", "card", "count"]:
        return None
    if "holds" not in pick(choice, 1).options or COMPROMISE not in pick(choice, 2).options:
        return None
    question = {"question": ("holds",), "card": (COMPROMISE,)}
    return {**at_threat(outlook, choice), **question, "count": SEEKER_ASKS_FOR}


def sniveler(outlook: Outlook, choice: Choice) -> Values | None:
    """Waits for the pot to grow, and then whines for the card that a rival is least likely to hold."""
    if pick(choice).name != "card" or not outlook.view["pot"] or not last_chance(outlook, "last-call"):
        return None
    at_large: Counter[str] = Counter(outlook.situation.options["deck"])
    at_large.subtract([*outlook.view["played"], *_parted_with(outlook)])
    for rival in outlook.rivals:
        at_large.update(outlook.records[rival["seat"]].sighting.cards)
    # Rivals keep Edicts and Compromises, and throw lone Attacks away.
    return {"card": (min(pick(choice).options, key=lambda card: (at_large[card], not is_attack(card))),)}


def _parted_with(outlook: Outlook) -> Cards:
    """The Attacks that the seat has given up in this hand."""
    cards: Cards = ()
    for each in outlook.situation.happenings:
        if each.kind == "hand-began":
            cards = ()
        elif each.kind == "lost":
            cards += tuple(filter(is_attack, each.cards))
    return cards


def sorcerer(outlook: Outlook, choice: Choice) -> Values | None:
    cards = outlook.discards[: pick(choice, 1).most]
    return {**at_threat(outlook, choice), "cards": cards} if cards else None


def trader(outlook: Outlook, choice: Choice) -> Values | None:
    """Lets a rival draw and bet, and then takes its hand if that looks the better one."""
    trades = last_chance(outlook, "last-call") and outlook.is_poor
    return at_threat(outlook, choice) if trades else None


TACTICS: dict[str, Tactic] = {
    "changeling": take_best_power,
    "insect": take_best_power,
    "chosen": chosen,
    "loser": loser,
    "magnet": magnet,
    "aura": aura,
    "mutant": mutant,
    "sorcerer": sorcerer,
    "mind": mind,
    "seeker": seeker,
    "sniveler": sniveler,
    "trader": trader,
    "chronos": chronos,
    "cavalry": cavalry,
    "clone": carry,
    "filch": carry,
    "philanthropist": philanthropist,
}
