from facedown.engine.choices import Slot
from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.phases import steps
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.units import Edict, Play, target


class CosmicZap(Edict):
    rule = (
        "Disables a seat's power until the hand ends. Played in reaction, it also stops the use just "
        "declared."
    )
    when = steps(1, 5)
    usage = "SEAT"

    def slots(self, hand: Hand, player: Player) -> tuple[Slot, ...]:
        if hand.pending:
            return (target([hand.pending[-1].player], "A reaction zaps the seat that declared its power"),)
        return (target(hand.others(player)),)

    def answered_by(self, hand: Hand) -> str:
        return "unzap"

    def resolve(self, hand: Hand, play: Play) -> None:
        play.target.alien.zapped = True
        hand.tell("zapped", f"The power of {play.target} is off for this hand.", play.target, word=self.name)
        if play.answers:
            play.answers.cancelled = True
