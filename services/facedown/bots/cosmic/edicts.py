"""When, and at whom, the strong bot plays each Edict."""

from facedown.bots.cosmic.hands import core, standing
from facedown.bots.cosmic.knowledge import active_powers
from facedown.bots.cosmic.outlook import Outlook
from facedown.bots.cosmic.showdown import best_payoff, equal_share, payoff
from facedown.bots.cosmic.tactics import Tactic, at_threat, last_chance, pick, power_value
from facedown.engine import Choice, View
from facedown.engine.choices import Values
from facedown.engine.cosmic.cards import COMPROMISE, is_edict, without
from facedown.engine.cosmic.ranking import default_five


def _is_spare(outlook: Outlook, choice: Choice) -> bool:
    """Edicts are zeros that make pairs, so one may be worth more in the five than played."""
    left = without(outlook.hand, [choice.verb.split()[1]])
    keeps_five = len(core(left, outlook.low_ball)) >= len(core(outlook.hand, outlook.low_ball))
    return keeps_five or outlook.holding.compromises >= 3 or outlook.is_folding


def _is_big(outlook: Outlook) -> bool:
    """Whether the pot is well beyond the antes."""
    return bool(outlook.view["pot"] > 2 * outlook.situation.options["ante"] * len(outlook.seats))


def cosmic_zap(outlook: Outlook, choice: Choice) -> Values | None:
    if outlook.view["pending"]:
        play = outlook.view["pending"][-1]
        return {"target": (play["seat"],)} if _hurts(outlook, play) else None
    for rival in outlook.rivals:
        if (
            outlook.phase == "interval"
            and "connoisseur" in active_powers(rival)
            and _is_spare(outlook, choice)
        ):
            return {"target": (rival["seat"],)}
        if outlook.phase == "showdown" and active_powers(rival):
            left = without(outlook.hand, ["cosmic-zap"])
            five = default_five(left, outlook.low_ball and "anti-matter" not in active_powers(rival))
            if payoff(outlook, five, zapped=[rival["seat"]]) > best_payoff(outlook)[0]:
                return {"target": (rival["seat"],)}
    return None


def _hurts(outlook: Outlook, play: View) -> bool:
    aimed = outlook.me["seat"] in play["targets"]
    match play["name"]:
        case "sniveler" | "filch":
            return True
        case "magnet" | "mutant" | "sorcerer":
            return aimed
        case "changeling":
            return aimed and power_value(*active_powers(outlook.me)) > 0
        case "trader":
            return aimed and not outlook.is_poor
        case "loser":
            return standing(outlook.hand, False) > standing(outlook.hand, True) + 0.2
        case "cavalry" | "chronos":
            return best_payoff(outlook)[0] > outlook.me["stake"] and _is_spare(
                outlook, Choice("edict cosmic-zap")
            )
    return False


def unzap(outlook: Outlook, choice: Choice) -> Values | None:
    return {} if outlook.me["seat"] in outlook.view["pending"][-1]["targets"] else None


def _take_back(last_phase: str) -> Tactic:
    """Waits until the stake is at its largest. Three Compromises are refunded more if it stays in."""

    def tactic(outlook: Outlook, choice: Choice) -> Values | None:
        if not outlook.me["stake"] or not last_chance(outlook, last_phase):
            return None
        pays = outlook.holding.compromises < 3 and (_is_big(outlook) or _is_spare(outlook, choice))
        return {} if pays or outlook.is_folding else None

    return tactic


def mobius_tubes(outlook: Outlook, choice: Choice) -> Values | None:
    if outlook.phase == "showdown":
        return {} if best_payoff(outlook)[0] < outlook.me["stake"] else None
    return {} if outlook.me["stake"] and outlook.is_folding else None


def emotion_control(outlook: Outlook, choice: Choice) -> Values | None:
    return {} if best_payoff(outlook)[0] < equal_share(outlook) - 0.5 else None


def stellar_gas(outlook: Outlook, choice: Choice) -> Values | None:
    """A pot that it has lost may as well be played for again."""
    lost = COMPROMISE in outlook.me["five"] or not best_payoff(outlook)[0]
    return {} if lost and not outlook.view["decree"] and "pacifist" not in active_powers(outlook.me) else None


def victory_boon(outlook: Outlook, choice: Choice) -> Values | None:
    """A third of the pot now, before any refund can shrink it."""
    if not last_chance(outlook, "last-call"):
        return None
    left = without(outlook.hand, ["victory-boon"])
    good = standing(left, False) ** len(outlook.rivals) > 0.5
    return {} if good else None


def force_field(outlook: Outlook, choice: Choice) -> Values | None:
    return at_threat(outlook, choice) if _is_spare(outlook, choice) else None


def space_junk(outlook: Outlook, choice: Choice) -> Values | None:
    draws = not outlook.me["has_drawn"] and len(outlook.discards) > 1
    return {} if draws and not outlook.me["marks"] and _is_spare(outlook, choice) else None


def finder(outlook: Outlook, choice: Choice) -> Values | None:
    """After the draw, takes a Compromise, and with it a refund of half the rival's stake."""
    if outlook.phase not in ("bet2", "last-call") or COMPROMISE not in pick(choice, 1).options:
        return None
    return {**at_threat(outlook, choice), "card": (COMPROMISE,)} if _is_spare(outlook, choice) else None


def plague(outlook: Outlook, choice: Choice) -> Values | None:
    """Strikes after the draw, when the cards cannot be replaced."""
    return (
        at_threat(outlook, choice)
        if last_chance(outlook, "last-call") and _is_spare(outlook, choice)
        else None
    )


def sanity(outlook: Outlook, choice: Choice) -> Values | None:
    """Bars the Edicts that could undo a big pot from which it expects to gain."""
    ready = outlook.phase == "last-call" and _is_big(outlook)
    wins = ready and (outlook.holding.compromises >= 3 or outlook.chance > 0.6)
    return {} if wins and _is_spare(outlook, choice) else None


def keeper(outlook: Outlook, choice: Choice) -> Values | None:
    return {} if outlook.phase == "closing" and sum(map(is_edict, outlook.hand)) > 1 else None


TACTICS: dict[str, Tactic] = {
    "unzap": unzap,
    "cosmic-zap": cosmic_zap,
    "warp-break": _take_back("interval"),
    "rebirth": _take_back("last-call"),
    "force-field": force_field,
    "space-junk": space_junk,
    "finder": finder,
    "plague": plague,
    "victory-boon": victory_boon,
    "emotion-control": emotion_control,
    "mobius-tubes": mobius_tubes,
    "stellar-gas": stellar_gas,
    "keeper": keeper,
    "sanity": sanity,
}
