"""The RPCs that look players and their seats up."""

import re

from facedown.players.codes import player_of_token
from facedown.players.directory import Directory, known
from facedown.players.fold import Player
from facedown.players.messages import details, profile
from facedown.players.names import checked_name
from facedown.table.refusals import Refusal
from facedown.v1 import player_service_pb2 as pb
from facedown.wire.tables import timestamp
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.player_tables import PlayerTables

PAGE, LARGEST_PAGE = 50, 200


class LookupCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, tables: PlayerTables) -> None:
        self._worker, self._directory, self._tables = worker, directory, tables

    async def get_player(self, request: pb.GetPlayerRequest, caller: Caller) -> pb.GetPlayerResponse:
        self._worker.limits.count("player_reads", caller)
        player_id = request.player_id
        if player_id and not caller.is_admin and player_id != player_of_token(caller.player_token):
            state = known(await self._directory.cache.read(player_id))
            return pb.GetPlayerResponse(player=profile(player_id, state))
        player_id, state = await self._directory.subject(player_id, caller)
        token_hash = self._directory.codes.token_hash(caller.player_token)
        return pb.GetPlayerResponse(player=profile(player_id, state), details=details(state, token_hash))

    async def list_seats(self, request: pb.ListSeatsRequest, caller: Caller) -> pb.ListSeatsResponse:
        self._worker.limits.count("replays", caller)
        player_id, player = await self._directory.subject(request.player_id, caller)
        response = pb.ListSeatsResponse()
        if not isinstance(player, Player):
            return response
        for table_id in await self._directory.live_tables(player):
            if seat := await self._tables.seat(table_id, player_id):
                state, joined = f"TABLE_STATE_{seat.state.upper()}", timestamp(player.tables[table_id])
                response.seats.add(
                    table_id=table_id, seat=seat.seat, game=seat.game, state=state, join_time=joined
                )
            elif await self._tables.owner(table_id) == player_id:
                response.owned_table_ids.append(table_id)
        return response

    async def list_players(self, request: pb.ListPlayersRequest, caller: Caller) -> pb.ListPlayersResponse:
        caller.require_admin()
        token = re.fullmatch(r"([0-9]{1,15})\.([a-z2-7]{24})", request.page_token)
        if request.page_token and not token:
            raise Refusal("BAD_REQUEST", "That page token is not one that ListPlayers gave.")
        size, name = min(request.page_size or PAGE, LARGEST_PAGE), request.name and checked_name(request.name)
        found = await self._directory.streams.newest(
            name, size + 1, (int(token[1]), token[2]) if token else None
        )
        states = {player_id: await self._directory.cache.read(player_id) for _, player_id in found[:size]}
        return pb.ListPlayersResponse(
            players=[profile(each, state) for each, state in states.items() if isinstance(state, Player)],
            next_page_token="{}.{}".format(*found[size - 1]) if len(found) > size else "",
        )
