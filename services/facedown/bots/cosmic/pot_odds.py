"""How the strong bot bets when a deck has so few Compromises that the best five decides most pots."""

from random import Random

from facedown.bots.cosmic.features import Knowledge, aggression, pot

BLUFFS = 0.15  # how often it bets a poor five against one rival


class PotOdds:
    """Calls when its chance of the best five is worth the price. It bets good fives, and some poor ones."""

    def bet(self, known: Knowledge, may_fold: bool, may_raise: bool, random: Random) -> float:
        rivals = [seat for seat, is_in in enumerate(known.in_hand) if is_in and seat != known.me]
        mine = known.holding.standing
        if not known.has_drawn:
            mine += (1 - mine) * 0.3  # the draw will improve it
        chance = 1.0
        for seat in rivals:
            # A seat that has bet is taken to hold the best of several hands, unless it bets by habit.
            bets = known.early_bets[seat] + known.late_bets[seat]
            unseen = mine ** (1 + bets * max(0, 1.5 - 4 * aggression(known, seat)))
            sure = known.certainty[seat] * (known.certainty[seat] > 0.5)
            chance *= sure * (mine > known.standings[seat]) + (1 - sure) * unseen
        cost = known.to_call
        size = (pot(known) + cost) * random.uniform(0.5, 1)
        if chance > (0.75 if cost else 1.25 / (1 + len(rivals))):
            return size
        if not cost:
            return size if random.random() < BLUFFS / len(rivals) else 0
        return 0 if chance * (pot(known) + cost) > cost * (1 + cost / known.chips[known.me] / 2) else -1

    def hunts(self, known: Knowledge, random: Random) -> bool:
        return False
