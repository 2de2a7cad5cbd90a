from facedown.engine.choices import Choice, Pick
from facedown.engine.cosmic import betting, piles, pots
from facedown.engine.cosmic.asks import Ask, Flow, Offer, first_answer, or_pass
from facedown.engine.cosmic.cards import among, spelled
from facedown.engine.cosmic.hand import Hand, counted
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Play, Power

GIVE = Choice("give")
MONEY = Pick("want", "word", ("money",))


class Sniveler(Power):
    rule = (
        "Whines for a card that it lacks, or for the chips that it needs to call. If no seat gives, the pot "
        "so far is Sniveler's, and play continues."
    )
    when = steps(1, 4)
    usage = "CARD|money"
    words = ("money",)
    aloud = True

    def choices(self, hand: Hand, player: Player) -> list[Choice]:
        lacking = tuple([card for card in hand.faces if card not in player.cards])
        rule = "Sniveler whines for money to meet a bet that it cannot cover, or for a card that it lacks"
        for_card = Choice(self.verb, (Pick("card", "card", lacking, rule=rule),))
        return [for_card, Choice(self.verb, (MONEY,))] if _shortfall(hand, player) > 0 else [for_card]

    def resolve(self, hand: Hand, play: Play) -> Flow[None]:
        player, card = play.player, play.move.many("card")
        chips = 0 if card else _shortfall(hand, player)
        want = spelled(card) if card else counted(chips, "chip")

        def offer(other: Player) -> Offer:
            return or_pass([GIVE] if other.chips >= chips and among(card, other.cards) == card else [])

        hand.tell("whined", f"{player} whines for {want}.", player, cards=card, amount=chips)
        rule = f"Sniveler wants {want}: a seat that has as much may give, and any other passes."
        answer = yield from first_answer(Ask("give", hand.others(player), offer, rule))
        if answer is None:
            pot = pots.take_all(hand)
            player.chips += pot
            hand.tell(
                "paid", f"Nobody gives: {player} takes the pot of {pot}.", player, amount=pot, word=self.name
            )
        elif card:
            piles.hand_over(hand, answer.player, player, card, face_up=True)
        else:
            giver = answer.player
            hand.tell(
                "paid", f"{player} gets {want} from {giver}.", player, giver, amount=chips, word=self.name
            )
            hand.spend(giver, chips)
            player.chips += chips
            betting.call(hand, player)


def _shortfall(hand: Hand, player: Player) -> int:
    return betting.cost_to_call(hand, player) - player.chips
