"""The strong bot's rivals on the real engine: `facedown simulate --bots training.cosmic.rivals:NAME`."""

from collections import defaultdict
from functools import partial
from random import Random

from facedown.bots import Situation
from facedown.bots.cosmic.features import Knowledge
from facedown.bots.cosmic.moves import play
from facedown.bots.cosmic.trained import Trained
from facedown.bots.network import load_strategy
from facedown.engine import Move
from training.cosmic import styles
from training.cosmic.model import GAME
from training.game import Style, load_style


class Styled:
    def __init__(self, style: Style) -> None:
        self.traits = defaultdict(float, style)

    def bet(self, known: Knowledge, may_fold: bool, may_raise: bool, random: Random) -> float:
        return styles.bet(self.traits, known, random)

    def hunts(self, known: Knowledge, random: Random) -> bool:
        return styles.hunts(self.traits, known)


bluffer = partial(play, Styled(styles.TRICKS["bluffer"]))
tight = partial(play, Styled(styles.TRICKS["tight"]))
refunder = partial(play, Styled(styles.TRICKS["refunder"]))


def best_simple(situation: Situation) -> Move:
    return play(Styled(load_style(GAME.best_simple_file)), situation)


def learner(situation: Situation) -> Move:
    return play(Trained(load_strategy(GAME.learner_file)), situation)
