"""Tournaments as protobuf. Each profile has only its id."""

from collections.abc import Collection

from facedown.club.tournaments.fold import Tournament
from facedown.club.tournaments.rounds import Round, with_voids
from facedown.club.tournaments.standings import POINT, Standing, standings
from facedown.table.fairness import commitment
from facedown.v1 import tournament_pb2 as pb
from facedown.v1.player_service_pb2 import Profile
from facedown.wire.games import options_message
from facedown.wire.tables import timestamp


def tournament_message(tournament_id: str, state: Tournament, title: str) -> pb.Tournament:
    created, secret = state.created, bytes.fromhex(state.created.secret)
    is_resting = state.phase == "running" and state.has_rounds_left and not state.pending
    return pb.Tournament(
        id=tournament_id,
        title=title,
        organiser=Profile(id=created.organiser) if created.organiser else None,
        game=created.game,
        preset=created.preset,
        options=options_message(created.game, created.options),
        seats=created.seats,
        fewest_seats=created.fewest_seats,
        rounds=created.rounds,
        rated=created.rated,
        listed=created.listed,
        turn_seconds=created.turn // 1000,
        window_seconds=created.window // 1000,
        show_up_seconds=created.show_up // 1000,
        pause_seconds=created.pause // 1000,
        create_time=timestamp(state.created_at),
        start_time=timestamp(created.start_at) if created.start_at else None,
        state=pb.TournamentState.Value(f"TOURNAMENT_STATE_{state.phase.upper()}"),
        end_reason=state.end_reason or "",
        round=len(state.rounds),
        next_round_time=timestamp(state.next_round_at) if is_resting else None,
        players=len(state.active),
        tables_pending=len(state.pending),
        commitment=commitment(secret),
        secret=secret if state.phase == "ended" else b"",
    )


def standing_messages(state: Tournament, voided: Collection[str]) -> list[pb.Standing]:
    """Of all who are in it or were ever drawn, best first."""
    drawn = {player for each in state.rounds for player in each.players}
    shown = (player for player in state.players if state.is_in(player) or player in drawn)
    found = standings(shown, with_voids(state.rounds, voided))
    return [_standing(each, state.players[each.player] or "") for each in found]


def round_messages(state: Tournament, voided: Collection[str]) -> list[pb.TournamentRound]:
    return list(map(_round, with_voids(state.rounds, voided)))


def _standing(standing: Standing, withdrawn: str) -> pb.Standing:
    return pb.Standing(
        player=Profile(id=standing.player),
        rank=standing.rank,
        points=standing.points / POINT,
        opponents_points=float(standing.opponents_points / POINT),
        byes=standing.byes,
        scores=[
            pb.RoundScore(kind=kind, points=points / POINT, table_id=table_id, place=place)
            for kind, points, table_id, place in standing.scores
        ],
        withdrawn=withdrawn,
    )


def _round(round_: Round) -> pb.TournamentRound:
    tables = (
        pb.TournamentTable(
            table_id=table_id,
            player_ids=each.players,
            stage=each.stage,
            places=[each.places[player] for player in each.players if each.places],
            voided=each.voided,
            walkover_ids=each.walkovers,
            replaces=each.replaces,
        )
        for table_id, each in round_.tables.items()
    )
    return pb.TournamentRound(tables=tables, bye_ids=round_.byes, void_table_ids=sorted(round_.voided))
