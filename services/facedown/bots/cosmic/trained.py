"""The strong bot of Cosmic Poker: it bets and draws by a strategy that was found by self-play."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from facedown.bots.cosmic.features import FOLD, STAY, Knowledge, allowed_outputs, bet_size, features
from facedown.bots.cosmic.knowledge import compromise_odds
from facedown.bots.cosmic.moves import play
from facedown.bots.cosmic.open_cards import sees_all, sure_gain
from facedown.bots.cosmic.pot_odds import PotOdds
from facedown.bots.network import Strategy, load_strategy, softmax_pick
from facedown.bots.situation import Situation
from facedown.engine import Move

STRATEGY_FILE = Path(__file__).with_name("strategy.json")
KEEP, HUNT = 0, 1  # the outputs of the network "draw"
FEW_COMPROMISES = 0.07  # as a share of the deck: below it, the trained strategy undervalues its five
RARE = 0.03  # an option that is less likely than this, next to the likeliest, is never taken
SPREAD = 0.3  # a bet's size varies by up to this share


@dataclass(frozen=True, slots=True)
class Trained:
    strategy: Strategy

    def bet(self, known: Knowledge, may_fold: bool, may_raise: bool, random: Random) -> float:
        bits = allowed_outputs(known, may_fold, may_raise)
        allowed = [output for output in range(bits.bit_length()) if bits >> output & 1]
        if sees_all(known) and (by_calling := sure_gain(known, 0)) > 0:
            bets = [output for output in allowed if output not in (FOLD, STAY)]
            allowed = [each for each in bets if sure_gain(known, bet_size(known, each, 1)) > by_calling + 1]
            allowed = allowed or [STAY]
        output = self._pick("bet", known, allowed, random)
        if output in (FOLD, STAY):
            return -1 if output == FOLD else 0
        return bet_size(known, output, random.uniform(1 - SPREAD, 1 + SPREAD))

    def hunts(self, known: Knowledge, random: Random) -> bool:
        return self._pick("draw", known, (KEEP, HUNT), random) == HUNT

    def _pick(self, network: str, known: Knowledge, allowed: Iterable[int], random: Random) -> int:
        scores = self.strategy[network].scores(features(known))
        return softmax_pick({output: scores[output] for output in allowed}, random, RARE)


def strong(situation: Situation) -> Move:
    if compromise_odds(situation.options["deck"]) < FEW_COMPROMISES:
        return play(PotOdds(), situation)
    return play(Trained(load_strategy(STRATEGY_FILE)), situation)
