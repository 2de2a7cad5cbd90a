"""Results that no table gave, and the ratings that openskill alone makes of them."""

import base64
from random import Random

from openskill.models import PlackettLuce

from facedown.club.ratings.store import Ratings
from facedown.club.results.entries import Finisher, Result, Void

GAME = "cockroach"


def id_of(name):
    return base64.b32encode(Random(str(name)).randbytes(15)).decode().lower()


def result(number, places, game=GAME, **fields):
    """`places` is by player id."""
    seats = [
        Finisher(seat=f"p{index}", place=place, player=player)
        for index, (player, place) in enumerate(places.items(), 1)
    ]
    usual = {"at": number, "ended_at": number, "hash": "00" * 32, "listed": False, "open_record": False}
    return Result(table=id_of(f"table {number}"), game=game, seats=seats, **usual | {"rated": True} | fields)


def void_of(voided_result, voided=True):
    return Void(at=0, table=voided_result.table, game=voided_result.game, voided=voided)


def season(games, players=6, seed=0):
    """With ties, several sizes of table, and some unrated games."""
    random, ids = Random(seed), [id_of(number) for number in range(players)]
    played = []
    for number in range(games):
        merits = {each: random.randrange(4) for each in random.sample(ids, random.randint(2, 5))}
        places = {each: 1 + sum(other > own for other in merits.values()) for each, own in merits.items()}
        played.append(result(number, places, rated=random.random() < 0.9))
    return played


def expected(results):
    """Each player's (mu, sigma, its rating after each game), by the formula in docs/results.md."""
    model, found = PlackettLuce(limit_sigma=True), {}
    for each in (each for each in results if each.rated):
        before = [found.get(player, (25, 25 / 3, [])) for player in each.players]
        teams = [[model.rating(mu, sigma)] for mu, sigma, _ in before]
        after = model.rate(teams, ranks=[seat.place for seat in each.seats])
        for player, (*_, history), [new] in zip(each.players, before, after, strict=True):
            found[player] = new.mu, new.sigma, [*history, round(1000 + 40 * (new.mu - 3 * new.sigma))]
    return found


async def stored(servers):
    """As `expected`, from the leaderboard."""
    ratings, found = Ratings(servers), {}
    rows, count = await ratings.leaderboard(GAME, 1000)
    assert count == len(rows)
    for player, _, rating in rows:
        points = (await ratings.history(GAME, player, 1000))[::-1]
        assert [each.number for each in points] == list(range(1, rating.games + 1))
        assert 1000 + sum(each.change for each in points) == rating.points
        found[player] = rating.mu, rating.sigma, [each.rating for each in points]
    return found
