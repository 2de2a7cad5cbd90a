"""Playing a power or an Edict: what is on offer, the declaration, the reactions, the effect."""

from functools import partial

from facedown.engine.choices import Choice, Pick
from facedown.engine.cosmic import fives, piles
from facedown.engine.cosmic.asks import Answer, Ask, Flow, Offer, first_answer, or_pass
from facedown.engine.cosmic.cards import faces, is_edict
from facedown.engine.cosmic.edicts import EDICTS
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.cosmic.units import Edict, Play, Unit

MOST_PLAYS = 200  # in one hand, so that every hand ends

UNITS: dict[str, Unit] = {unit.verb: unit for unit in (*POWERS.values(), *EDICTS.values())}


def choices(hand: Hand, player: Player) -> list[Choice]:
    """The plays open to a seat in a window, or on its turn."""
    if len(hand.plays) >= MOST_PLAYS:
        return []
    units: list[Unit] = [POWERS[power.name] for power in player.alien.powers]
    if not hand.sanity:
        units += [EDICTS[card] for card in faces(filter(is_edict, player.cards))]
    return [
        choice
        for unit in units
        if hand.phase in unit.when.phases and unit.usage is not None and not unit.refusal(hand, player)
        for choice in unit.choices(hand, player)
        if not _unfillable(choice)
    ]


def _unfillable(choice: Choice) -> Pick | None:
    for slot in choice.slots:
        if isinstance(slot, Pick) and len(slot.options) < slot.least:
            return slot
    return None


def carry_out(hand: Hand, answer: Answer) -> Flow[None]:
    play = _declare(hand, answer)
    yield from _reactions(hand, play)
    if play.cancelled:
        text = f"The {play.unit.title} of {play.player} is cancelled."
        hand.tell("cancelled", text, play.player, word=play.unit.name)
    else:
        yield from UNITS[play.unit.verb].resolve(hand, play) or ()
    hand.pending.pop()
    if isinstance(play.unit, Edict):
        piles.to_pile(hand, play.player, (play.unit.name,), played=True)
    fives.replace_broken(hand)


def _declare(hand: Hand, answer: Answer) -> Play:
    player, move = answer
    unit = UNITS[move.verb]
    seats = [slot.name for slot in move.choice.slots if isinstance(slot, Pick) and slot.of == "seat"]
    targets = [hand.seats[seat] for slot in seats for seat in move.many(slot)]
    play = Play(unit, player, move, targets, hand.step, answers=hand.pending[-1] if hand.pending else None)
    hand.plays.append(play)
    hand.pending.append(play)
    details = play.text.removeprefix(unit.verb).strip()
    said = f"{unit.title} ({details})" if details else unit.title
    aim = targets[0] if targets else None
    if isinstance(unit, Edict):
        if hand.ledger and unit.name not in player.hidden:
            player.spent += (unit.name,)
        player.lose((unit.name,))
        hand.tell("played", f"{player} plays {said}.", player, aim, cards=(unit.name,), word=unit.name)
        fives.replace_broken(hand)
    else:
        player.uses.append(play)
        hand.tell("declared", f"{player} declares {said}.", player, aim, word=unit.name)
    return play


def _reactions(hand: Hand, play: Play) -> Flow[None]:
    """Every other seat is asked, whatever it holds, and again after each answer that is itself undone."""
    name = UNITS[play.unit.verb].answered_by(hand)
    while name and not play.cancelled and not hand.sanity and len(hand.plays) < MOST_PLAYS:
        rule = f"Only {EDICTS[name].title} answers {play.unit.title}; any other seat passes."
        ask = Ask("reaction", hand.others(play.player), partial(_reaction, hand, EDICTS[name]), rule)
        answer = yield from first_answer(ask)
        if answer is None:
            return
        yield from carry_out(hand, answer)


def _reaction(hand: Hand, edict: Edict, player: Player) -> Offer:
    return or_pass(edict.choices(hand, player) if edict.name in player.cards else [])


def refusal(hand: Hand, player: Player, unit: Unit, ask: Ask) -> str:
    """The rule that keeps this play off the seat's offer."""
    answers = ask.what == "reaction" and UNITS[hand.pending[-1].unit.verb].answered_by(hand) == unit.name
    if unit.usage is None:
        return f"{unit.title} is never played. {unit.rule}"
    if hand.phase not in unit.when.phases and not answers:
        now = f"step {hand.step}" if unit.when.text.startswith("step") else hand.phase
        return f"{unit.title} is played in {unit.when.text}; this is {now}."
    if reason := _why_unavailable(hand, player, unit):
        return reason
    if len(hand.plays) >= MOST_PLAYS:
        return f"No more than {MOST_PLAYS} plays are made in one hand."
    if ask.what not in ("window", "bet", "draw"):
        return f"{unit.title} cannot be played now. {ask.rule}"
    if reason := unit.refusal(hand, player):
        return reason
    (slot, *_) = filter(None, map(_unfillable, unit.choices(hand, player)))
    return f"{slot.rule}, and there is none."


def _why_unavailable(hand: Hand, player: Player, unit: Unit) -> str | None:
    if not isinstance(unit, Edict):
        if player.alien.zapped:
            return f"The power of {player} is zapped for the rest of the hand."
        return None if unit in player.alien.powers else f"{player} does not have the power {unit.title}."
    if hand.sanity:
        return "No Edict can be played after Sanity."
    return None if unit.name in player.cards else f"{player} does not hold {unit.title}."
