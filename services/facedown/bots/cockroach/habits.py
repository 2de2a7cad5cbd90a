"""How far the strong bot leaves its strategy to use a rival's habit.

Acting on a habit is a bet that the rival will keep to it, and the rival may be putting it on. So all such
bets come from a fund, which starts small and grows only by their winnings. A real habit soon pays for a bet
on every card, and a false one can win back little more than it has lost.
"""

from collections.abc import MutableSequence, Sequence
from typing import TypeAlias

FIRST_FUND, LEAST_STAKE = 0.002, 0.1  # in units of harm: see `harm_of`
HEAVY_RELIANCE = 0.75

# Of one seat, for one yes-or-no choice: telling the truth, or accepting. A new one is three zeros.
Habit: TypeAlias = Sequence[float]
YES, NO, WINNINGS = range(3)


def leaning(habit: Habit) -> float:
    """From -1 if the seat can be expected never to do the thing, to 1 if always."""
    return (habit[YES] - habit[NO]) / (habit[YES] + habit[NO] + 1)


def reliance(habit: Habit, stake: float) -> float:
    """How often to act on the habit with a card that is worth `stake`. Its sign is that of the leaning.

    Acting on it wins or loses half the stake, next to a guess that is right half the time.
    """
    bet = leaning(habit) * (FIRST_FUND + habit[WINNINGS])
    return max(-1.0, min(1.0, 2 * bet / stake))


def note(habit: MutableSequence[float], did: bool, relied: float, stake: float) -> None:
    """Settles a bet: the seat `did` the thing or not, with a card that was worth `stake`."""
    habit[WINNINGS] += (relied if did else -relied) * stake / 2
    habit[YES if did else NO] += 1


def stake_of(harm: Sequence[Sequence[float]], rival: int, other: int, card: int) -> float:
    """What it is worth to `rival` that `other` takes the card, and not it."""
    return LEAST_STAKE + harm[rival][card] + harm[other][card] / 4


def on_honesty(
    habit: Habit, harm: Sequence[Sequence[float]], sender: int, receiver: int, claim: int
) -> float:
    """The reliance of a receiver. Rejecting can bring it only the rank claimed, and accepting any other."""
    if leaning(habit) <= 0:
        return reliance(habit, stake_of(harm, sender, receiver, claim))
    stake = LEAST_STAKE
    for rank in range(len(harm[sender])):
        if rank != claim:
            stake = max(stake, stake_of(harm, sender, receiver, rank))
    return reliance(habit, stake)


def overrules(relied: float, peeks: bool, lot: float) -> bool:
    """Whether a habit decides an answer. A peek is safer than a call, so it yields only to heavy reliance."""
    return lot < abs(relied) and (not peeks or abs(relied) > HEAVY_RELIANCE)


def note_round(
    honesty: Sequence[MutableSequence[float]],
    trust: Sequence[MutableSequence[float]],
    harm: Sequence[Sequence[float]],
    path: Sequence[int],
    claims: Sequence[int],
    card: int,
    accepted: bool,
) -> None:
    """A call shows the card, and so which claims were lies. `path` has the senders, and then the caller.

    Every claim counts towards a leaning, but only the one that was called settles a bet.
    """
    for link in range(len(claims) - 1):
        note(honesty[path[link]], claims[link] == card, 0.0, 0.0)
    sender, caller = path[-2], path[-1]
    relied = on_honesty(honesty[sender], harm, sender, caller, claims[-1])
    note(honesty[sender], claims[-1] == card, relied, stake_of(harm, sender, caller, card))
    stake = stake_of(harm, caller, sender, card)
    note(trust[caller], accepted, reliance(trust[caller], stake), stake)
