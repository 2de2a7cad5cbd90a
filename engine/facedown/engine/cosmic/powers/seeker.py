from facedown.engine.choices import Choice, Move, Pick, Range, Slot
from facedown.engine.cosmic.cards import VALUE, Cards, is_attack, is_edict
from facedown.engine.cosmic.hand import Hand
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
        """It is used once for each seat, which its target slot sees to."""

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
        answer = "yes" if _is_true(play.move, play.target.cards) else "no"
        question = play.text.removeprefix(f"{self.verb} ")
        hand.tell(
            "answered",
            f"Is it so that {question}? The answer is {answer}.",
            play.player,
            play.target,
            word=answer,
        )


def _is_true(question: Move, cards: Cards) -> bool:
    match question.one("question"):
        case "above":
            return any(VALUE[card] > question.amount("number") for card in filter(is_attack, cards))
        case "makes":
            made = rank(default_five(cards, False))
            return made in RANKS[RANKS.index(question.one("rank")) :]
    fits = KINDS[question.one("kind")] if question.many("kind") else question.one("card").__eq__
    return sum(map(fits, cards)) >= (question.amount("count") if "count" in question.values else 1)
