"""Seeded random play that checks the invariants after every move.

A long run: python -m tests.engine.cosmic.playouts 100000 [variants]
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, count
from random import Random

from facedown.engine import Generator, LegalMove, Seat
from facedown.engine.cosmic import Cosmic, CosmicOptions, CosmicSetup
from facedown.engine.cosmic.cards import DECK, among, is_edict
from facedown.engine.cosmic.options import AS_WRITTEN
from facedown.engine.cosmic.powers import POWERS
from facedown.engine.sampling import fill
from tests.engine.cosmic.effects import counting_effects

PAIRS = list(combinations(POWERS, 2))
VARIANT_HOOKS = ["Symbiote.chip_worth"]  # those that bend nothing under version 1
LONGEST_HAND = 20_000  # moves

# Uniform play would fold, go all-in or end all Edicts too soon to reach much of the game.
WEIGHTS = {"fold": 0.15, "bet": 0.4, "raise": 0.3, "edict sanity": 0.2, "power seeker": 0.2, "pass": 2}

DECKS = (
    DECK,
    DECK,
    {card: 4 if is_edict(card) else min(copies, 3) for card, copies in DECK.items()},
    {card: 1 if is_edict(card) else copies for card, copies in DECK.items() if card not in ("6", "8", "10")},
)


def some_variants(random: Random) -> dict:
    """A mix of the options that came with version 2 of the rules."""
    chosen = {name: random.random() < 0.75 for name in AS_WRITTEN}
    if random.random() < 0.3:
        return chosen | {"redeal_powers": True}
    return chosen | {"handicap": {name: random.randint(-99, 99) for name in random.sample(list(POWERS), 9)}}


def new_game(seed: int, hands: int = 3, variants: bool = False) -> Cosmic:
    """Consecutive seeds go through every pair of powers, at 2 to 8 seats, with varied stakes and decks."""
    random = Random(seed)
    seats, pair = random.randint(2, 8), PAIRS[seed % len(PAIRS)]
    powers = [*pair, *random.sample([name for name in POWERS if name not in pair], seats - 2)]
    random.shuffle(powers)
    options = CosmicOptions(
        hands=hands,
        ante=random.choice([0, 1, 1, 5]),
        min_bet=random.choice([1, 2, 5]),
        max_bet=random.choice([None, None, 5, 20]),
        revisions=random.choice([0, 1, 3]),
        deck=random.choice(DECKS),
        **(some_variants(random) if variants else {}),
    )
    chips = [random.choice([2, 7, 30, 100]) for _ in powers] if random.random() < 0.5 else []
    game = Cosmic(seats, options, Generator(b"playout %d" % seed))
    game.start(CosmicSetup(powers=powers, chips=chips))
    return game


def turns(game: Cosmic, random: Random) -> Iterator[tuple[Seat, LegalMove]]:
    """A waiting seat and a legal move, for the caller to play, until the game is over."""
    for _ in range(LONGEST_HAND * game.options.hands):
        if game.over:
            return
        seat = random.choice(list(game.waiting))
        prompt = game.prompt(seat)
        (choice,) = random.choices(prompt.choices, [WEIGHTS.get(each.verb, 1) for each in prompt.choices])
        move = prompt.default if random.random() < 0.05 else fill(choice, random.randrange)
        yield seat, game.check(seat, move)
    raise AssertionError("The game does not end.")


def check_invariants(game: Cosmic, chips: int, cards: list[str]) -> None:
    hand = game.state
    players = hand.seats.values()
    amounts = [hand.dead_money, *[each.chips for each in players], *[each.stake.chips for each in players]]
    assert sum(amounts) == chips and min(amounts) >= 0, "chips"
    found = hand.deck + [discard.card for discard in hand.discards]
    found += [play.unit.name for play in hand.pending if play.unit.kind == "edict"]
    for player in players:
        found += player.cards
        assert among(player.shown, player.cards) == player.shown, "fives"
        assert not player.spent or game.phase in ("closing", "over"), "fives"
    assert sorted(found) == cards, "cards"
    assert bool(game.waiting) != (game.phase == "over"), "prompts"
    for seat in game.waiting:
        assert hand.seats[seat] in hand.live, "prompts"
        game.check(seat, game.prompt(seat).default)


def play_out(seed: int, hands: int = 3, variants: bool = False) -> Counter:
    game, tally = new_game(seed, hands, variants), Counter()
    position = game.position()
    chips = position["pot"] + sum(seat["chips"] for seat in position["seats"])
    cards = sorted(Counter(game.options.deck).elements())
    for seat, move in turns(game, Random(seed)):
        step = game.play(seat, move)
        check_invariants(game, chips, cards)
        tally["moves"] += 1
        if step.result:
            settlement = step.result["settlement"]
            leftovers = ("game-over", "last-seat") if settlement["showdown"] else ()
            paid = sum(
                each["amount"]
                for each in settlement["payments"]
                if each["rule"] not in leftovers and not each["payer"]
            )
            assert paid == sum(pot["amount"] for pot in settlement["pots"]), "ledger"
            shown = game.public_view()["settlement"]
            assert shown["hand_number"] == settlement["hand_number"], "ledger"
            payments = shown["payments"]
            assert all(each["uncalled"] <= each["amount"] for each in payments), "uncalled"
            tally["uncalled stakes"] += any(each["uncalled"] for each in payments)
            tally["hands"] += 1
            tally["showdowns"] += settlement["showdown"]
            tally["seats dealt in without chips"] += sum(each.kind == "dealt-in" for each in step.happenings)
            tally["side pots"] += len(settlement["pots"]) - 1
            tally["Flare Zaps shown"] += any("flare-zap" in five["cards"] for five in settlement["fives"])
    assert game.position()["pot"] == 0
    return tally


def main(hands: int, variants: bool) -> None:
    tally = Counter()
    with counting_effects() as effects:
        for seed in count():
            if tally["hands"] >= hands:
                break
            try:
                tally.update(play_out(seed, 6, variants), games=1)
            except Exception as error:
                error.add_note(f"In play_out({seed}, 6, {variants}).")
                raise
    for name, times in (*tally.items(), *effects.items()):
        print(f"{times:>12,} {name}")
    sys.exit(not all(times for name, times in effects.items() if variants or name not in VARIANT_HOOKS))


if __name__ == "__main__":
    main(int(sys.argv[1]), variants=sys.argv[2:] == ["variants"])
