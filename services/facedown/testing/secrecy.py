"""Two ways to make twin tables: the game's own re-deal at any move, and `Setup.hands` at the deal."""

from facedown.engine import BadSetup, Dice, IllegalMove, Seat
from facedown.engine.games import AnyGame
from facedown.testing.playouts import Playout
from facedown.testing.twins import Twins, hands_of

TURNED_UP = "turned up"  # in a tally: twins that were set aside, as if a card lay face up from the deal


def secrecy_by_redealing(run: Playout) -> None:
    run.start()
    game = run.game
    for seat, move in run.turns():
        viewer = run.random.choice([None, *game.seats, *game.waiting])
        twin = game.twin_for(viewer, _dice(run)) if run.is_watched() else None
        if twin is None:
            run.play(seat, move)
            continue
        twins = Twins(run, twin, viewer)
        run.tally["twins"] += twins.differ
        twins.compare()
        twins.play(seat, move)


def secrecy_from_the_deal(run: Playout) -> None:
    """For each viewer, a twin is played beside the game until the rules show that viewer a hidden card."""
    for viewer in (None, *run.new().seats):
        run.start()
        if twins := _dealt_twins(run, viewer):
            run.tally["twins"] += 1
            run.tally["twins for a seat"] += viewer is not None
            for seat, move in run.turns():
                if not twins.play(seat, move):
                    break


def _dealt_twins(run: Playout, viewer: Seat | None) -> Twins | None:
    hands = hands_of(run.game)
    for others in _other_hands(run, viewer):
        twin = run.new()
        try:
            step, twin_step = run.start(hands), twin.start(twin.setup_type(hands=others))
        except (BadSetup, IllegalMove):  # such as more copies of a card than the deck has
            continue
        if _held(run.game) == _held(twin):  # by chance, or since the game ignores `hands`
            continue
        is_same_cards = sorted(" ".join(hands).split()) == sorted(" ".join(others).split())
        if twin.reveals is None and not is_same_cards and run.game.view(None) != twin.view(None):
            run.tally[TURNED_UP] += 1
            continue
        twins = Twins(run, twin, viewer)
        if twins.compare_deals(step, twin_step):
            return twins
    return None


def _other_hands(run: Playout, viewer: Seat | None) -> list[list[str]]:
    """The game's re-deals, or else the other seats' cards shuffled and their hands of other deals."""
    game = run.game
    if game.twin_for(viewer, _dice(run)):
        return [hands_of(game.twin_for(viewer, _dice(run)) or game) for _ in range(3)]
    hands = hands_of(game)
    hidden = {place: hand.split() for place, hand in enumerate(hands) if game.seats[place] != viewer}
    found = []
    for number in range(4):
        cards = _dice(run).shuffled(card for hand in hidden.values() for card in hand)
        dealt = {place: " ".join(cards.pop() for _ in hand) for place, hand in hidden.items()}
        found.append([dealt.get(place, hand) for place, hand in enumerate(hands)])
        other = Playout(run.game_type, run.table, f"{run.seed} {number}")
        other.start()
        found.append([new if n in hidden else hands[n] for n, new in enumerate(hands_of(other.game))])
    return _dice(run).shuffled(found)


def _held(game: AnyGame) -> list[list[str]]:
    return [sorted(hand.split()) for hand in hands_of(game)]


def _dice(run: Playout) -> Dice:
    return Dice(run.random.randbytes(32), "twin")
