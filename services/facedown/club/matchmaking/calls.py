"""The RPC that waits in a queue."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Callable

from facedown.club.matchmaking.engagements import Engagements
from facedown.club.matchmaking.matchmaker import Matchmaker
from facedown.club.matchmaking.places import Engagement, Match, Place, Queue
from facedown.club.matchmaking.store import Queues
from facedown.club.ratings.store import Ratings
from facedown.engine import BadSetup
from facedown.engine.games import game_named
from facedown.players.directory import claimed_id
from facedown.table.refusals import Refusal
from facedown.v1 import club_service_pb2 as pb
from facedown.wire.errors import is_retryable
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.outboxes import Outbox
from facedown.worker.services import as_refusal
from facedown.worker.stream_calls import StreamCalls

LONGEST_WAIT = 3600  # seconds
FRONT_KEPT = 1_800_000  # ms after a match, in which whoever came to it in vain may go to the front


class MatchmakingCalls:
    def __init__(
        self,
        worker: WorkerContext,
        streams: StreamCalls,
        queues: Queues,
        engagements: Engagements,
        matchmaker: Matchmaker,
    ) -> None:
        self._worker, self._streams, self._queues = worker, streams, queues
        self._engagements, self._matchmaker = engagements, matchmaker
        self._ratings = Ratings(worker.rooms.log.servers)

    async def matchmake(self, request: pb.MatchmakeRequest, caller: Caller) -> AsyncGenerator[bytes]:
        if not self._worker.settings.allows_matchmaking:
            raise Refusal("NOT_ALLOWED", "This host has no matchmaking.")
        player_id, queue = claimed_id(caller), _queue(request)
        self._worker.limits.count("joins", caller)
        wanted = Place(
            player=player_id,
            queue=queue,
            stream=secrets.token_hex(8),
            rating=(await self._ratings.of(queue.game, player_id)).points,
            since=self._queues.now(),
            bots_after=request.bots_after_seconds * 1000,
        )
        keeps_place = False
        with self._streams.opened(caller, pb.MatchmakeResponse, joined=1) as outbox:
            serving = asyncio.create_task(self._serve(wanted, outbox))
            try:
                while messages := await outbox.take():
                    for message in messages:
                        yield message
            except Refusal as refusal:
                keeps_place = is_retryable(refusal)  # for the rest of its lease, in which the client is back
                raise
            finally:
                serving.cancel()
                if not keeps_place:
                    self._worker.rooms.tasks.spawn(self._queues.leave(wanted))

    async def _serve(self, wanted: Place, outbox: Outbox) -> None:
        told = 0

        def tell(waiting: int) -> None:
            nonlocal told
            if told != (told := waiting):
                outbox.put(pb.MatchmakeResponse(waiting=waiting).SerializeToString())

        try:
            async with asyncio.timeout(LONGEST_WAIT):
                outbox.put((await self._wait(wanted, tell)).SerializeToString())
        except TimeoutError:
            outbox.close(
                Refusal("LIMIT_REACHED", "No game has been found in an hour. Search again to go on.")
            )
        except Exception as error:
            outbox.close(as_refusal(error))
        outbox.close()

    async def _wait(self, wanted: Place, tell: Callable[[int], None]) -> pb.MatchmakeResponse:
        place: Place | None = None
        while True:
            held, stored = await self._queues.find(wanted.player)
            if place and held and held.stream != place.stream:
                raise Refusal("WRONG_STATE", "You are now looking for a game somewhere else.")
            if await self._engagements.holds(match := stored.engagement, wanted.player):
                if not isinstance(match, Match):
                    raise Refusal("WRONG_STATE", "You are playing in a tournament. Leave it to find a game.")
                return pb.MatchmakeResponse(table_id=self._engagements.table_id(match), resumed=not place)
            entering = await self._seniority(place or wanted, held, stored.engagement)
            if await self._queues.enter(entering, stored):
                await self._matchmaker.keep(place := entering, tell)

    async def _seniority(self, wanted: Place, held: Place | None, ended: Engagement | None) -> Place:
        """The place, with the wait that its player has behind it in the same queue."""
        if held and held.queue == wanted.queue:
            return wanted.model_copy(update={"since": held.since, "at_front": held.at_front})
        if isinstance(ended, Match) and ended.queue == wanted.queue and wanted.since < ended.at + FRONT_KEPT:
            found = await self._engagements.attendance(ended)
            if found.was_missed and wanted.player in found.came:
                return wanted.model_copy(update={"since": ended.since[wanted.player], "at_front": True})
        return wanted


def _queue(request: pb.MatchmakeRequest) -> Queue:
    try:
        game = game_named(request.game)
        game.check_table(request.seats, game.read_options({}, request.preset))
    except BadSetup as fault:
        raise Refusal("BAD_OPTIONS", str(fault)) from None
    if request.bots_after_seconds >= LONGEST_WAIT:
        raise Refusal("BAD_OPTIONS", f"Bots come after less than {LONGEST_WAIT} seconds, or never.")
    return Queue(game=game.name, seats=request.seats, preset=request.preset, rated=request.rated)
