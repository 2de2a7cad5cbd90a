"""How a game changes its players' ratings: openskill's Plackett-Luce, and the number that is shown."""

from typing import NamedTuple

from openskill.models import PlackettLuce

# Changing any of these, or openskill's version, changes every rating at the next rebuild or void.
MU, SIGMA = 25.0, 25 / 3
MODEL = PlackettLuce(mu=MU, sigma=SIGMA, beta=25 / 6, tau=25 / 300, limit_sigma=True)
FIRST, SCALE = 1000, 40  # a newcomer's rating, and the points for one unit of skill

PROVISIONAL_GAMES = 10


class Rating(NamedTuple):
    """One player's, at one game. The default is a newcomer's."""

    mu: float = MU
    sigma: float = SIGMA
    games: int = 0

    @property
    def points(self) -> int:
        return points(self.mu, self.sigma)

    @property
    def is_provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


def points(mu: float, sigma: float) -> int:
    """A skill that the player very likely has, so that a few lucky games do not top the leaderboard."""
    return round(FIRST + SCALE * (mu - 3 * sigma))
