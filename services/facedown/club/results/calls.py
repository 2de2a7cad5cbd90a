"""The RPCs that list and follow results."""

import asyncio
from collections.abc import AsyncGenerator

from facedown.club.lookups import known_game, profiles, reading_results
from facedown.club.results.history import newest, page_token, tops_of
from facedown.club.results.messages import entry_message, result_message
from facedown.club.results.stream import Results
from facedown.engine.games import GAMES
from facedown.players.directory import Directory, known
from facedown.table.refusals import Refusal
from facedown.v1 import club_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.outboxes import Outbox
from facedown.worker.services import as_refusal
from facedown.worker.stream_calls import StreamCalls

PAGE, LARGEST_PAGE = 50, 200
POLL = 0.25  # seconds between a stream's looks for new entries
AT_A_TIME = 100  # entries that a stream reads
LAST_SEQ = 10**15


class ResultCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, streams: StreamCalls) -> None:
        self._worker, self._directory, self._streams = worker, directory, streams
        self._results = Results(worker.rooms.log.servers)

    async def list_results(self, request: pb.ListResultsRequest, caller: Caller) -> pb.ListResultsResponse:
        self._worker.limits.count("replays", caller)
        games = [known_game(request.game)] if request.game else list(GAMES)
        tops, size = tops_of(request.page_token, games), min(request.page_size or PAGE, LARGEST_PAGE)
        if request.player_id:
            known(await self._directory.cache.read(request.player_id))
        with reading_results():
            page, rest = await newest(self._results, tops, request.player_id, size)
        people = await profiles(self._directory, (each for found in page for each in found.result.players))
        viewer = caller.identity.player_id if caller.identity else None
        response = pb.ListResultsResponse(next_page_token=page_token(rest))
        for seq, result, voided in page:
            await self._worker.rooms.scheduler.pace()
            shows_table = result.listed or caller.is_admin or viewer in result.players
            message = result_message(seq, result, shows_table, voided)
            for seat in message.seats:
                if seat.player.id:
                    seat.player.CopyFrom(people[seat.player.id])
            response.results.append(message)
        return response

    async def watch_results(self, request: pb.WatchResultsRequest, caller: Caller) -> AsyncGenerator[bytes]:
        caller.require_admin()
        game, seq = known_game(request.game), request.after_seq
        with reading_results():
            seen = await self._results.after(game, seq - 1, 1) if 0 < seq < LAST_SEQ else []
        if seq and (not seen or request.after_hash not in (b"", seen[0].hash)):
            raise Refusal("HISTORY_LOST", f"The results of {game} have no such entry {seq}.")
        with self._streams.opened(caller, pb.WatchResultsResponse, joined=1) as outbox:
            following = asyncio.create_task(self._follow(game, seq, seen[0].hash if seen else b"", outbox))
            try:
                while messages := await outbox.take():
                    for message in messages:
                        yield message
            finally:
                following.cancel()

    async def _follow(self, game: str, seq: int, last_hash: bytes, outbox: Outbox) -> None:
        """Each read begins with the last entry sent, which a failover may have lost."""
        try:
            while True:
                with reading_results():
                    page = await self._results.after(game, max(seq - 1, 0), AT_A_TIME)
                if seq and not (page and page.pop(0).hash == last_hash):
                    raise Refusal("HISTORY_LOST", f"The results of {game} have lost entry {seq}.")
                for entry in page:
                    await outbox.has_room()
                    await self._worker.rooms.scheduler.pace()
                    outbox.put(pb.WatchResultsResponse(entry=entry_message(entry)).SerializeToString())
                    seq, last_hash = entry.seq, entry.hash
                if not page:
                    await asyncio.sleep(POLL)
        except Exception as error:
            outbox.close(as_refusal(error))
