"""What a worker's matchmaking and tournaments are made of."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from facedown.club.matchmaking.calls import MatchmakingCalls
from facedown.club.matchmaking.engagements import Engagements
from facedown.club.matchmaking.matchmaker import Matchmaker
from facedown.club.matchmaking.personal_data import SearchesOfPlayers
from facedown.club.matchmaking.store import Queues
from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.calls import TournamentCalls
from facedown.club.tournaments.director import Director
from facedown.club.tournaments.personal_data import TournamentsOfPlayers
from facedown.club.tournaments.view_calls import TournamentViewCalls
from facedown.club.tournaments.views import Views
from facedown.players.directory import Directory
from facedown.players.holdings import Holder
from facedown.worker.context import WorkerContext
from facedown.worker.stream_calls import StreamCalls


class MatchParts(NamedTuple):
    calls: tuple[object, ...]  # of ClubService
    loops: dict[str, Callable[[], Awaitable[None]]]
    holders: tuple[Holder, ...]


def match_parts(worker: WorkerContext, directory: Directory, streams: StreamCalls) -> MatchParts:
    queues, tournaments = Queues(worker.rooms.log.servers), Tournaments(worker)
    engagements, views = Engagements(worker, queues, tournaments.holds), Views(tournaments, directory)
    matchmaker = Matchmaker(queues, directory, worker.rooms.scheduler)
    calls = (
        MatchmakingCalls(worker, streams, queues, engagements, matchmaker),
        TournamentCalls(worker, directory, tournaments, views),
        TournamentViewCalls(worker, streams, tournaments, views),
    )
    loops: dict[str, Callable[[], Awaitable[None]]] = {
        "places": matchmaker.renew_places,
        "matches": matchmaker.make_matches,
        "tournaments": Director(worker, directory, tournaments, engagements).run,
    }
    return MatchParts(calls, loops, (SearchesOfPlayers(queues), TournamentsOfPlayers(tournaments)))
