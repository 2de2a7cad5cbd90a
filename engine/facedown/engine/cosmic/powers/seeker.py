from facedown.engine.choices import Choice, Move, Pick, Range, Slot
from facedown.engine.cosmic.cards import VALUE, Cards, is_attack, is_edict
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.ranking import RANKS, default_five, rank
from facedown.engine.cosmic.units import Play, Power, target

KINDS = {"attack": is_attack, "edict": is_edict}

HOLDS, ABOVE, MAKES = (Pick("question", "word", (word,)) for word in ("holds", "above", "makes"))
KIND, RANK = Pick("kind", "word", tuple(KINDS)), Pick("rank", "word", RANKS)
COUNT, NUMBER = Range("count", 1, 99), Range("number", 0, max(VALUE.values()))


class Seeker(Power):
    rule = "Asks each other seat one question about its cards, which is answered truly and aloud."
    when = steps(1, 5)
    usage = "SEAT QUESTION"
    words = ("holds", "above", "makes", *KINDS, *RANKS)
    aloud = True

    def refusal(self, hand: Hand, player: Player) -> None:
        """Not limited to once a hand: `choices` leaves out the seats that it has asked."""

    def choices(self, hand: Hand, player: Player) -> list[Choice]:
        asked = [use.target for use in self.uses(player)]
        unasked = [other for other in hand.others(player) if other not in asked]
        whom = target(unasked, "Seeker asks another seat in the hand that it has not asked yet")
        card = Pick("card", "card", hand.faces)
        questions: list[tuple[Slot, ...]] = [
            (HOLDS, card),
            (HOLDS, card, COUNT),
            (HOLDS, KIND),
            (HOLDS, KIND, COUNT),
            (ABOVE, NUMBER),
            (MAKES, RANK),
        ]
        return [Choice(self.verb, (whom, *question)) for question in questions]

    def resolve(self, hand: Hand, play: Play) -> None:
        question, is_true = _ask(play.move, play.target.cards)
        answer = "yes" if is_true else "no"
        text = f"Does {play.target} {question}? {answer.title()}."
        hand.tell("answered", text, play.player, play.target, word=answer)


def _ask(move: Move, cards: Cards) -> tuple[str, bool]:
    """The question in words, and whether it is true of these cards."""
    match move.one("question"):
        case "above":
            number = move.amount("number")
            return f"hold an Attack above {number}", any(VALUE.get(card, 0) > number for card in cards)
        case "makes":
            least = move.one("rank")
            made = rank(default_five(cards, low_ball=False))
            return f"have {least.replace('-', ' ')} or better", made in RANKS[RANKS.index(least) :]
    (what,) = move.many("kind") or move.many("card")
    count = move.amount("count") if "count" in move.values else 1
    held = sum(map(KINDS[what], cards)) if what in KINDS else cards.count(what)
    return f"hold at least {counted(count, f'{what!r} card')}", held >= count
