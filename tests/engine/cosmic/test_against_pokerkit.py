"""With no powers or Edicts, betting and side pots are those of PokerKit's no-limit five-card draw."""

from collections import Counter
from random import Random

import pytest
from pokerkit import Automation, BettingStructure, Deck, Mode, Opening, StandardHighHand, State, Street

from facedown.engine import Generator
from facedown.engine.cosmic import Cosmic, CosmicSetup

pytestmark = pytest.mark.filterwarnings("ignore:There is no reason for this player to fold")

AUTOMATIC = (Automation.ANTE_POSTING, Automation.BET_COLLECTION, Automation.HOLE_DEALING)


def pokerkit_table(chips: list[int], ante: int, min_bet: int) -> State:
    streets = (
        Street(False, (False,) * 5, 0, False, Opening.POSITION, min_bet, None),
        Street(False, (), 0, True, Opening.POSITION, min_bet, None),
    )
    game = (AUTOMATIC, Deck.STANDARD, (StandardHighHand,), streets, BettingStructure.NO_LIMIT)
    return State(*game, True, ante, 0, 0, chips, len(chips), mode=Mode.CASH_GAME)


def pokerkit_raises(state: State) -> tuple[int, int] | None:
    least = state.min_completion_betting_or_raising_to_amount
    return least and (least, state.max_completion_betting_or_raising_to_amount)


def compare_a_hand(seed: int) -> Counter:
    random, seen = Random(seed), Counter()
    chips = [
        random.choice([random.randint(1, 12), random.randint(10, 40), 100])
        for _ in range(random.randint(2, 8))
    ]
    # PokerKit needs an ante, and hands back one that nobody matches. Here that is a side pot: see short-ante.
    ante, min_bet = min(random.choice([1, 3]), sorted(chips)[-2]), random.choice([1, 2, 5])
    game = Cosmic(
        len(chips), Cosmic.read_options({"ante": ante, "min_bet": min_bet}, "plain"), Generator(b"")
    )
    game.start(CosmicSetup(chips=chips))
    state, acted = pokerkit_table(chips, ante, min_bet), set()

    while game.phase not in ("show", "closing"):
        seat = next(iter(game.waiting))
        prompt, view, index = game.prompt(seat), game.public_view(), game.seats.index(seat)
        if view["asking"] != "bet":
            game.apply(seat, prompt.default)
            continue
        while state.can_stand_pat_or_discard():
            state.stand_pat_or_discard()
        assert state.actor_index == index
        assert [each["chips"] for each in view["seats"]] == state.stacks
        assert view["seats"][index]["to_call"] == state.checking_or_calling_amount

        raising = next((choice for choice in prompt.choices if choice.slots), None)
        ours, theirs = raising and (raising.slots[0].least, raising.slots[0].most), pokerkit_raises(state)
        if ours != theirs:
            # The one difference: PokerKit lets an all-in below the minimum bet reopen the betting.
            assert ours is None and (game.phase, seat) in acted
            assert view["current_bet"] - view["seats"][index]["bet"] < min_bet
            seen["differences"] += 1
        seen["turns"] += 1
        seen["closed by a short all-in"] += not raising and "reopen" in game._why_not(seat, "raise")

        if ours and theirs and random.random() < 0.45:
            least, most = ours
            amount = random.choice([least, least, random.randint(least, most), most if most < 40 else least])
            game.apply(seat, f"{raising.verb} {amount}")
            state.complete_bet_or_raise_to(amount)
        elif random.random() < 0.15:
            game.apply(seat, "fold")
            state.fold()
        else:
            game.apply(seat, "check" if prompt.offers("check") else "call")
            state.check_or_call()
        acted.add((view["phase"], seat))

    if game.phase == "show":
        view = game.public_view()
        assert state.actor_index is None
        assert [each["chips"] for each in view["seats"]] == state.stacks
        pots = [(pot["amount"], tuple(map(game.seats.index, pot["eligible"]))) for pot in view["pots"]]
        assert [pot for pot in pots if pot[0]] == [(pot.amount, pot.player_indices) for pot in state.pots]
        seen["side pots"] += len(pots) - 1
    else:
        assert sum(state.statuses) == 1
    return seen


def test_the_same_turns_raises_stacks_and_pots():
    seen = sum(map(compare_a_hand, range(1500)), Counter())
    assert seen["side pots"] > 1000 and seen["closed by a short all-in"] > 20
    assert seen["differences"] < seen["turns"] / 200
