"""Doing an ended tournament's draws again, from what GetTournament shows of it."""

from typing import cast

from facedown.club.tournaments.draw import Draw, draw
from facedown.club.tournaments.rounds import Pairing, Round, Stage, with_voids
from facedown.table.fairness import commitment
from facedown.v1.club_service_pb2 import GetTournamentResponse
from facedown.v1.tournament_pb2 import TournamentRound


def fault_in_draws(shown: GetTournamentResponse) -> str:
    """The first thing that does not follow from the secret, in a sentence. Empty if all does."""
    tournament = shown.tournament
    if commitment(tournament.secret) != tournament.commitment:
        return "The secret does not match the commitment."
    rounds = list(map(_round, shown.rounds))
    for index, round_ in enumerate(rounds):
        earlier = with_voids(rounds[:index], round_.voided)
        tables = [list(each.players) for each in round_.tables.values() if not each.replaces]
        again = draw(tournament.secret, round_.players, earlier, tournament.fewest_seats, tournament.seats)
        if again != Draw(tables, list(round_.byes)):
            return f"The draw of round {index + 1} does not follow from the secret."
    return ""


def _round(message: TournamentRound) -> Round:
    tables = {
        each.table_id: Pairing(
            tuple(each.player_ids),
            cast(Stage, each.stage),
            dict(zip(each.player_ids, each.places, strict=False)),
            walkovers=tuple(each.walkover_ids),
            replaces=each.replaces,
        )
        for each in message.tables
    }
    return Round(tables, tuple(message.bye_ids), frozenset(message.void_table_ids))
