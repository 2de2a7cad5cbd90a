"""The RPCs that find and show tournaments."""

import asyncio
import re
from collections.abc import AsyncGenerator

from facedown.club.tournaments.cache import Tournaments
from facedown.club.tournaments.feeds import Feeds
from facedown.club.tournaments.messages import round_messages
from facedown.club.tournaments.store import LISTED, LIVE
from facedown.club.tournaments.views import Views, open_table_of
from facedown.players.directory import claimed_id
from facedown.store import indexes
from facedown.table.refusals import Refusal
from facedown.v1 import club_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.stream_calls import StreamCalls

PAGE, LARGEST_PAGE = 20, 100


class TournamentViewCalls:
    def __init__(
        self, worker: WorkerContext, streams: StreamCalls, tournaments: Tournaments, views: Views
    ) -> None:
        self._worker, self._streams, self._tournaments, self._views = worker, streams, tournaments, views
        self._feeds = Feeds(tournaments, views, worker.rooms.scheduler)

    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Caller
    ) -> pb.GetTournamentResponse:
        self._worker.limits.count("replays", caller)
        async with self._worker.rooms.scheduler.line("standings", caller.address):
            state = await self._tournaments.read(request.tournament_id)
            voided = await self._tournaments.voided(state)
            return pb.GetTournamentResponse(
                tournament=await self._views.tournament(request.tournament_id, state),
                standings=await self._views.standings(state, voided),
                rounds=await asyncio.to_thread(round_messages, state, voided),
                table_id=open_table_of(state, _player_of(caller)),
            )

    async def watch_tournament(
        self, request: pb.WatchTournamentRequest, caller: Caller
    ) -> AsyncGenerator[bytes]:
        self._worker.limits.count("player_reads", caller)
        await self._tournaments.read(request.tournament_id)
        with (
            self._streams.opened(caller, pb.WatchTournamentResponse, joined=1) as outbox,
            self._feeds.following(request.tournament_id, _player_of(caller), outbox),
        ):
            while messages := await outbox.take():
                for message in messages:
                    yield message

    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, caller: Caller
    ) -> pb.ListTournamentsResponse:
        self._worker.limits.count("replays", caller)
        size, streams = min(request.page_size or PAGE, LARGEST_PAGE), self._tournaments.streams
        token = re.fullmatch(r"([0-9]{1,15})\.([a-z2-7]{24})", request.page_token)
        if request.page_token and not token:
            raise Refusal("BAD_REQUEST", "That page token is not one that ListTournaments gave.")
        if request.mine and request.all_live:
            raise Refusal("BAD_REQUEST", "Ask for either your own tournaments or all live ones.")
        before = (int(token[1]), token[2]) if token else None
        if request.all_live:
            caller.require_admin()
        if request.mine:
            found = await streams.noted(claimed_id(caller), size + 1, before)
        else:
            found = await indexes.newest(
                streams.servers, LIVE if request.all_live else LISTED, size + 1, before
            )
        response = pb.ListTournamentsResponse()
        response.next_page_token = "{}.{}".format(*found[size - 1]) if len(found) > size else ""
        for _, tournament_id in found[:size]:
            state = await self._tournaments.find(tournament_id)
            if state and (not request.mine or state.involves(_player_of(caller))):
                response.tournaments.append(await self._views.tournament(tournament_id, state))
        return response


def _player_of(caller: Caller) -> str:
    return caller.identity.player_id if caller.identity else ""
