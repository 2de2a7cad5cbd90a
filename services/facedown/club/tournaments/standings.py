"""Points, tie-breaks and ranks. They follow from the rounds, so a void needs no refund."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from facedown.club.tournaments.rounds import Pairing, Round

POINT = 720_720  # every number up to 16 divides it, so shares add up exactly

Kind: TypeAlias = Literal["out", "playing", "played", "bye", "walkover", "absent", "void", "abandoned"]


class Score(NamedTuple):
    """What one round brought one player."""

    kind: Kind = "out"
    points: int = 0
    table_id: str = ""
    place: int = 0


@dataclass
class Standing:
    player: str
    scores: list[Score] = field(default_factory=list)  # one a round
    opponents: list[str] = field(default_factory=list)  # in games that count, once for each game
    points: int = 0
    opponents_points: Fraction = Fraction(0)
    rank: int = 0

    def rounds_of(self, *kinds: Kind) -> int:
        return sum(score.kind in kinds for score in self.scores)

    @property
    def byes(self) -> int:
        return self.rounds_of("bye", "walkover")

    @property
    def merit(self) -> tuple[int, Fraction, int]:
        return self.points, self.opponents_points, -self.byes


def points_for(place: int, places: Iterable[int]) -> int:
    """The share that it beat, of the players that it did not tie with. Half a point if all tied."""
    others = [other for other in places if other != place]
    return POINT * sum(other > place for other in others) // len(others) if others else POINT // 2


def standings(players: Iterable[str], rounds: Sequence[Round]) -> list[Standing]:
    """Best first. Those who share a rank stay in the order given. `players` has all who were ever drawn."""
    table = {player: Standing(player) for player in players}
    for round_ in rounds:
        scores = dict(_scores(round_))
        for player, standing in table.items():
            standing.scores.append(score := scores.get(player, Score()))
            standing.points += score.points
            if score.kind == "played":
                standing.opponents += round_.tables[score.table_id].places.keys() - {player}
    for standing in table.values():
        points = [table[opponent].points for opponent in standing.opponents]
        standing.opponents_points = Fraction(sum(points), len(points) or 1)
    return _ranked(table)


def _ranked(table: Mapping[str, Standing]) -> list[Standing]:
    merits = {player: standing.merit for player, standing in table.items()}
    ordered = sorted(table.values(), key=lambda standing: merits[standing.player], reverse=True)
    for index, standing in enumerate(ordered):
        is_tied = index and merits[ordered[index - 1].player] == merits[standing.player]
        standing.rank = ordered[index - 1].rank if is_tied else index + 1
    return ordered


def _scores(round_: Round) -> Iterator[tuple[str, Score]]:
    """A player's later score replaces an earlier one, as its second table does its first."""
    for player in round_.byes:
        yield player, Score("bye", POINT)
    for table_id, pairing in round_.tables.items():
        for player in pairing.players:
            yield player, _score(player, table_id, pairing)


def _score(player: str, table_id: str, pairing: Pairing) -> Score:
    if pairing.is_pending:
        return Score("playing", 0, table_id if pairing.stage == "open" else "")
    if pairing.stage == "missed":
        return Score("walkover", POINT) if player in pairing.walkovers else Score("absent")
    if pairing.stage == "abandoned":
        return Score("abandoned", 0, table_id)
    place = pairing.places[player]
    if pairing.voided:
        return Score("void", 0, table_id, place)
    return Score("played", points_for(place, pairing.places.values()), table_id, place)
