"""Every RPC of TableService as a method, and those of AuditService about records and disputes."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any, Self

from google.protobuf.message import Message

from facedown.client.connection import DEFAULT_SERVER, Connection, R, Timing
from facedown.client.match_calls import MatchCalls
from facedown.client.moderation_calls import ModerationCalls
from facedown.client.moves import AnyMove, answer_fields
from facedown.client.options import game_options
from facedown.client.play_stream import AsyncPlayStream
from facedown.client.player_calls import PlayerCalls
from facedown.client.result_calls import ResultCalls
from facedown.client.watch import AsyncWatch
from facedown.client.webhook_calls import WebhookCalls
from facedown.v1 import audit_service_pb2 as audit
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.games_pb2 import Game, GameOptions
from facedown.v1.table_pb2 import Table, TableState, Update

TIMING = Timing()


class Calls(MatchCalls, ModerationCalls, PlayerCalls, ResultCalls, WebhookCalls):
    """`servers` is one address, or several of the same host. `ca` is a PEM certificate, and implies `tls`."""

    def __init__(
        self,
        servers: str | Sequence[str] = DEFAULT_SERVER,
        *,
        tls: bool = False,
        ca: bytes | None = None,
        timing: Timing = TIMING,
    ) -> None:
        self.connection = Connection(servers, tls, ca, timing)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.connection.close()

    async def call(self, request: Message, response: type[R], token: str = "") -> R:
        """Any unary RPC of any of the host's services, with the same retries as the methods here."""
        return await self.connection.call(request, response, token)

    # Finding and making tables

    async def describe_games(self) -> list[Game]:
        return list((await self.call(pb.DescribeGamesRequest(), pb.DescribeGamesResponse)).games)

    async def create_table(
        self,
        game: str,
        seats: int,
        *,
        bots: int = 0,
        options: Mapping[str, Any] | GameOptions | None = None,
        preset: str = "",
        turn_seconds: int | None = None,
        window_seconds: int | None = None,
        listed: bool = False,
        open_record: bool = False,
        bot: str = "",
        bot_millis: int | None = None,
        token: str = "",
        player: str = "",
        reserved_for: Sequence[str] = (),
        reserved_seconds: int = 0,
        strict_deal: bool = False,
        stand_in: bool | None = None,
        rated: bool = False,
    ) -> pb.CreateTableResponse:
        """`player` is the token of the player who is to own it. `token` is the admin's, if the host needs it.

        `stand_in` is true for a player's table that is not `rated`, unless it is given.
        """
        request = pb.CreateTableRequest(
            game=game,
            seats=seats,
            bots=bots,
            options=game_options(game, options) if isinstance(options, Mapping) else options,
            preset=preset,
            turn_seconds=turn_seconds,
            window_seconds=window_seconds,
            listed=listed,
            open_record=open_record,
            bot=bot,
            bot_millis=bot_millis,
            reserved_for=reserved_for,
            reserved_seconds=reserved_seconds,
            strict_deal=strict_deal,
            stand_in=bool(player) and not rated if stand_in is None else stand_in,
            rated=rated,
        )
        return await self.connection.call(request, pb.CreateTableResponse, token, player)

    async def list_tables(
        self, *, all_live: bool = False, token: str = "", game: str = "", state: str = ""
    ) -> pb.ListTablesResponse:
        """`state` is "open", "revealing" or "playing". Fetches every page, and joins them."""
        wanted = TableState.Value(f"TABLE_STATE_{(state or 'unspecified').upper()}")
        request = pb.ListTablesRequest(all_live=all_live, game=game, state=wanted, page_size=200)
        listing = pb.ListTablesResponse()
        while True:
            page = await self.call(request, pb.ListTablesResponse, token)
            request.page_token, page.next_page_token = page.next_page_token, ""
            listing.MergeFrom(page)
            if not request.page_token:
                return listing

    async def get_table(self, table_id: str, token: str = "") -> pb.GetTableResponse:
        return await self.call(pb.GetTableRequest(table_id=table_id), pb.GetTableResponse, token)

    async def rematch(self, table_id: str, token: str) -> pb.RematchResponse:
        return await self.call(pb.RematchRequest(table_id=table_id), pb.RematchResponse, token)

    async def watch_rematch(self, table_id: str, token: str) -> AsyncGenerator[Table]:
        """The rematch of a table that has ended, once somebody asks for it and whenever it changes."""
        request = pb.WatchRematchRequest(table_id=table_id)
        async with aclosing(
            self.connection.stream(lambda: request, pb.WatchRematchResponse, token)
        ) as stream:
            async for response in stream:
                if response.HasField("table"):
                    yield response.table

    # Following tables

    def watch(
        self, table_id: str, token: str = "", *, after_seq: int | None = None, after_hash: bytes = b""
    ) -> AsyncWatch:
        """Without `after_seq` it starts at the present; without a token it is the spectator's."""
        return AsyncWatch(self.connection, table_id, token, after_seq, after_hash)

    def play_stream(self, table_id: str = "") -> AsyncPlayStream:
        """`table_id` only tells a proxy where to send the stream."""
        return AsyncPlayStream(self.connection, table_id)

    async def get_history(self, table_id: str, token: str = "", *, after_seq: int = 0) -> list[Update]:
        """Fetches every page, and joins them."""
        updates: list[Update] = []
        request = pb.GetHistoryRequest(table_id=table_id, after_seq=after_seq, page_size=1000)
        while True:
            page = await self.call(request, pb.GetHistoryResponse, token)
            updates += page.updates
            if not page.more:
                return updates
            request.after_seq = updates[-1].seq

    # A seat's calls, without receipts or checks. The seat that `join` gives adds those.

    async def join_table(
        self,
        table_id: str,
        name: str = "",
        entropy_hash: bytes = b"",
        commitment: bytes = b"",
        *,
        player: str = "",
        public_key: bytes = b"",
        allow_missing_reveal: bool = False,
    ) -> pb.JoinTableResponse:
        request = pb.JoinTableRequest(
            table_id=table_id,
            name=name,
            entropy_hash=entropy_hash,
            commitment=commitment,
            public_key=public_key,
            allow_missing_reveal=allow_missing_reveal,
        )
        return await self.call(request, pb.JoinTableResponse, player)

    async def set_key(self, table_id: str, token: str, public_key: bytes) -> pb.SetKeyResponse:
        request = pb.SetKeyRequest(table_id=table_id, public_key=public_key)
        return await self.call(request, pb.SetKeyResponse, token)

    async def reveal_entropy(self, table_id: str, token: str, entropy: bytes) -> pb.RevealEntropyResponse:
        request = pb.RevealEntropyRequest(table_id=table_id, entropy=entropy)
        return await self.call(request, pb.RevealEntropyResponse, token)

    async def act(
        self, table_id: str, token: str, prompt_id: str, move: AnyMove, *, signature: bytes = b""
    ) -> pb.ActResponse:
        request = pb.ActRequest(
            table_id=table_id, prompt_id=prompt_id, signature=signature, **answer_fields(move)
        )
        return await self.call(request, pb.ActResponse, token)

    async def chat(self, table_id: str, token: str, text: str) -> pb.ChatResponse:
        return await self.call(pb.ChatRequest(table_id=table_id, text=text), pb.ChatResponse, token)

    async def leave_table(self, table_id: str, token: str) -> pb.LeaveTableResponse:
        return await self.call(pb.LeaveTableRequest(table_id=table_id), pb.LeaveTableResponse, token)

    async def return_to_table(self, table_id: str, token: str) -> pb.ReturnToTableResponse:
        return await self.call(pb.ReturnToTableRequest(table_id=table_id), pb.ReturnToTableResponse, token)

    # The owner's calls

    async def fill_with_bots(self, table_id: str, token: str, bot: str = "") -> pb.FillWithBotsResponse:
        return await self.call(
            pb.FillWithBotsRequest(table_id=table_id, bot=bot), pb.FillWithBotsResponse, token
        )

    async def remove_player(self, table_id: str, token: str, seat: str) -> pb.RemovePlayerResponse:
        request = pb.RemovePlayerRequest(table_id=table_id, seat=seat)
        return await self.call(request, pb.RemovePlayerResponse, token)

    async def reissue_token(self, table_id: str, token: str, seat: str) -> pb.ReissueTokenResponse:
        request = pb.ReissueTokenRequest(table_id=table_id, seat=seat)
        return await self.call(request, pb.ReissueTokenResponse, token)

    async def close_table(self, table_id: str, token: str) -> pb.CloseTableResponse:
        return await self.call(pb.CloseTableRequest(table_id=table_id), pb.CloseTableResponse, token)

    # Records and disputes

    async def export_record(self, table_id: str, token: str = "") -> str:
        """The whole record, as JSON Lines."""
        parts: list[str] = []

        def from_the_start() -> audit.ExportRecordRequest:
            parts.clear()
            return audit.ExportRecordRequest(table_id=table_id)

        async for part in self.connection.stream(from_the_start, audit.ExportRecordResponse, token):
            parts.append(part.lines)
        return "".join(parts)

    async def share_record(self, table_id: str, token: str) -> str:
        """A token that opens this ended table's record, and does nothing else."""
        request = audit.ShareRecordRequest(table_id=table_id)
        return (await self.call(request, audit.ShareRecordResponse, token)).share_token

    async def sign_head(self, table_id: str, token: str) -> audit.SignHeadResponse:
        return await self.call(audit.SignHeadRequest(table_id=table_id), audit.SignHeadResponse, token)

    async def file_dispute(
        self, table_id: str, token: str, note: str, hand: int = 0, *, request_id: str = ""
    ) -> audit.Dispute:
        request = audit.FileDisputeRequest(table_id=table_id, request_id=request_id, note=note, hand=hand)
        return (await self.call(request, audit.FileDisputeResponse, token)).dispute

    async def get_dispute(
        self, dispute_id: str, token: str, *, without_cards: bool = False
    ) -> audit.GetDisputeResponse:
        request = audit.GetDisputeRequest(dispute_id=dispute_id, without_cards=without_cards)
        return await self.call(request, audit.GetDisputeResponse, token)

    async def list_disputes(
        self, token: str, table_id: str = "", *, ruled: bool | None = None
    ) -> list[audit.Dispute]:
        """Newest first: a seat's own at its table, or the admin's. `ruled=False` gives only the open ones."""
        request = audit.ListDisputesRequest(table_id=table_id, page_size=200)
        if ruled is not None:
            request.state = audit.DISPUTE_STATE_RULED if ruled else audit.DISPUTE_STATE_OPEN
        disputes: list[audit.Dispute] = []
        while True:
            page = await self.call(request, audit.ListDisputesResponse, token)
            disputes += page.disputes
            if not page.next_page_token:
                return disputes
            request.page_token = page.next_page_token

    async def rule_on_dispute(
        self, dispute_id: str, token: str, *, upheld: bool, note: str = "", void_result: bool = False
    ) -> audit.Dispute:
        """Needs the admin token. It supersedes any earlier ruling."""
        request = audit.RuleOnDisputeRequest(
            dispute_id=dispute_id, upheld=upheld, note=note, void_result=void_result
        )
        return (await self.call(request, audit.RuleOnDisputeResponse, token)).dispute
