from facedown.engine.choices import Choice
from facedown.engine.cosmic import questions
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power, target


class Seeker(Power):
    rule = "Asks each other seat one question about its cards, which is answered truly and aloud."
    when = steps(1, 5)
    usage = "SEAT QUESTION"
    words = questions.WORDS
    aloud = True

    def refusal(self, hand: Hand, player: Player) -> None:
        """Not limited to once a hand: `choices` leaves out the seats that it has asked."""

    def choices(self, hand: Hand, player: Player) -> list[Choice]:
        asked = [use.target for use in self.uses(player)]
        unasked = [other for other in hand.others(player) if other not in asked]
        whom = target(unasked, "Seeker asks another seat in the hand that it has not asked yet")
        return [Choice(self.verb, (whom, *question)) for question in questions.forms(hand)]

    def resolve(self, hand: Hand, play: Play) -> None:
        question, is_true = questions.answer(play.move, play.target.cards, play.player.cards, hand.low_ball)
        answer = "yes" if is_true else "no"
        text = f"Does {play.target} {question}? {answer.title()}."
        hand.tell("answered", text, play.player, play.target, word=answer)
