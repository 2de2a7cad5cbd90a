from facedown.engine.cosmic import fives, pots
from facedown.engine.cosmic.asks import Flow, or_pass
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.ranking import best
from facedown.engine.cosmic.shares import equally
from facedown.engine.cosmic.units import Edict, Play


class VictoryBoon(Edict):
    rule = (
        "Each seat may show a five, sealed. The highest without a Compromise takes a third of the pot, and "
        "play goes on."
    )
    when = steps(1, 4)
    usage = ""

    def resolve(self, hand: Hand, play: Play) -> Flow[None]:
        shown = yield from fives.pick_in_secret(hand, lambda player: or_pass([fives.choice(player)]))
        for player, five in shown.items():
            player.exposed = five
            fives.announce(hand, player, five)
        if winners := best(shown, low_ball=False):
            for winner, chips in equally(pots.take_in_proportion(hand, hand.pot // 3), winners).items():
                winner.chips += chips
                hand.tell("paid", f"{winner} gets a boon of {chips}.", winner, amount=chips, word=self.name)
