"""Cutting the chips in the middle into a main pot and side pots."""

from dataclasses import dataclass

from facedown.engine.cosmic.hand import Hand
from facedown.engine.cosmic.player import Player
from facedown.engine.cosmic.shares import in_proportion


@dataclass(slots=True)
class Pot:
    chips: int
    stakes: dict[Player, int]
    eligible: list[Player]


def main_and_side_pots(hand: Hand) -> list[Pot]:
    """The main pot, which has the dead money, then each side pot that has chips."""
    tops = {player.stake.credit for player in hand.live if player.all_in}
    if not tops:
        return [Pot(hand.pot, {player: player.stake.chips for player in hand.players}, hand.live[:])]
    if not all(player.all_in for player in hand.live):
        tops.add(max(player.stake.credit for player in hand.players) + 1)
    pots: list[Pot] = []
    placed = dict.fromkeys(hand.players, 0)
    for top in sorted(tops):
        # Nobody is eligible above the last cut, so what lies there joins the last pot.
        last = top == max(tops)
        reached = {each: each.stake.chips if last else each.stake.below(top) for each in hand.players}
        stakes = {player: reached[player] - placed[player] for player in hand.players}
        chips = sum(stakes.values()) + (0 if pots else hand.dead_money)
        if chips or not pots:
            eligible = [player for player in hand.live if not player.all_in or player.stake.credit >= top]
            pots.append(Pot(chips, stakes, eligible))
        placed = reached
    return pots


def uncalled(hand: Hand, player: Player) -> int:
    """The chips of this seat's stake that nobody met: a bet that all folded to, or the top of an ante."""
    above_all = player.stake.credit - max(each.stake.credit for each in hand.players if each is not player)
    return player.stake.cost_of_latest(max(player.unanswered, above_all))


def take_back(hand: Hand, player: Player, rule: str) -> None:
    """The seat's stake returns to it. It stays in the hand and keeps its credit."""
    chips = player.stake.take_all()
    player.chips += chips
    hand.tell("took-back", f"{player} takes back its stake of {chips}.", player, amount=chips, word=rule)


def take_in_proportion(hand: Hand, chips: int) -> int:
    """Take chips from every stake and from the dead money, in proportion."""
    stakes = {player.seat: player.stake.chips for player in hand.players}
    shares = in_proportion(chips, stakes | {"dead": hand.dead_money})
    hand.dead_money -= shares["dead"]
    for player in hand.players:
        player.stake.take(shares[player.seat])
    return chips


def take_all(hand: Hand) -> int:
    """Empty the middle. Returns how many chips were there."""
    chips, hand.dead_money = hand.dead_money, 0
    return chips + sum(player.stake.take_all() for player in hand.players)


# Released names
cut = main_and_side_pots
skim = take_in_proportion
sweep = take_all
