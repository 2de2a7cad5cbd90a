"""The same client for code that is not async. The async one does the work, on a thread of its own."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from google.protobuf.message import Message

from facedown.client.async_client import PASSING, AsyncClient
from facedown.client.calls import TIMING
from facedown.client.connection import DEFAULT_SERVER, R, Timing
from facedown.client.passing import Passing
from facedown.client.play_stream import AsyncPlayStream
from facedown.client.seat import AsyncSeat
from facedown.client.tickets import Ticket
from facedown.client.watch import AsyncWatch
from facedown.v1.audit_service_pb2 import Remark
from facedown.v1.club_service_pb2 import MatchmakeResponse, ResultEntry, WatchTournamentResponse
from facedown.v1.prompt_pb2 import Prompt
from facedown.v1.table_pb2 import Table, Update
from facedown.v1.table_service_pb2 import PlayResponse

A = TypeVar("A")
Inner = TypeVar("Inner", covariant=True)
P = ParamSpec("P")
T = TypeVar("T")

_loop_lock = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="facedown-client", daemon=True).start()
    return loop


def _run(work: Coroutine[Any, Any, T]) -> T:
    with _loop_lock:
        future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    finally:
        future.cancel()  # stops the work if Ctrl-C ended the wait


def _iterate(items: AsyncGenerator[T]) -> Iterator[T]:
    async def step() -> T | None:
        return await anext(items, None)

    while (item := _run(step())) is not None:
        yield item  # if the caller stops early, asyncio closes `items` on its own loop


class _Wrapper(Generic[Inner]):
    """A blocking class around an async one."""

    def __init__(self, inner: Inner) -> None:
        self._inner = inner


def _blocking(
    method: Callable[Concatenate[A, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[_Wrapper[A], P], T]:
    """Turns an async method into a blocking one."""

    @wraps(method)
    def call(wrapper: _Wrapper[A], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _run(method(wrapper._inner, *args, **kwargs))

    return call


def _on_loop(method: Callable[Concatenate[A, P], T]) -> Callable[Concatenate[_Wrapper[A], P], T]:
    """Runs a plain method on the event loop's thread, which owns the async object."""

    @wraps(method)
    async def call(inner: A, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return method(inner, *args, **kwargs)

    return _blocking(call)


class Watch(_Wrapper[AsyncWatch]):
    seconds_until = _on_loop(AsyncWatch.seconds_until)

    @property
    def table(self) -> Table:
        return self._inner.table

    @property
    def behind(self) -> bool:
        return self._inner.behind

    def __iter__(self) -> Iterator[Update]:
        return _iterate(self._inner.updates())


class PlayStream(_Wrapper[AsyncPlayStream]):
    subscribe = _on_loop(AsyncPlayStream.subscribe)
    subscribe_seat = _on_loop(AsyncPlayStream.subscribe_seat)
    unsubscribe = _on_loop(AsyncPlayStream.unsubscribe)
    move = _on_loop(AsyncPlayStream.move)

    def __iter__(self) -> Iterator[PlayResponse]:
        return _iterate(self._inner.__aiter__())


class Seat(_Wrapper[AsyncSeat]):
    act = _blocking(AsyncSeat.act)
    play = _blocking(AsyncSeat.play)
    chat = _blocking(AsyncSeat.chat)
    leave = _blocking(AsyncSeat.leave)
    come_back = _blocking(AsyncSeat.come_back)
    sign_head = _blocking(AsyncSeat.sign_head)
    export = _blocking(AsyncSeat.export)
    audit = _blocking(AsyncSeat.audit)
    dispute = _blocking(AsyncSeat.dispute)
    disputes = _blocking(AsyncSeat.disputes)
    set_key = _blocking(AsyncSeat.set_key)
    rematch = _blocking(AsyncSeat.rematch)
    hold = _on_loop(AsyncSeat.hold)
    release = _on_loop(AsyncSeat.release)
    seconds_until = _on_loop(AsyncSeat.seconds_until)

    @property
    def ticket(self) -> Ticket:
        return self._inner.ticket

    @property
    def seat(self) -> str:
        return self._inner.seat

    @property
    def table(self) -> Table:
        return self._inner.table

    @property
    def latest(self) -> Update:
        return self._inner.latest

    @property
    def behind(self) -> bool:
        return self._inner.behind

    @property
    def prompt(self) -> Prompt | None:
        return self._inner.prompt

    @property
    def has_key(self) -> bool:
        return self._inner.has_key

    @property
    def checked(self) -> list[str]:
        return self._inner.checked

    @property
    def remarks(self) -> list[Remark]:
        return self._inner.remarks

    @property
    def on_remark(self) -> Callable[[Remark], None]:
        """Called on the client's own thread, so it must not call the client."""
        return self._inner.on_remark

    @on_remark.setter
    def on_remark(self, tell: Callable[[Remark], None]) -> None:
        self._inner.on_remark = tell

    def updates(self) -> Iterator[Update]:
        return _iterate(self._inner.updates())

    def watch_rematch(self) -> Iterator[Table]:
        return _iterate(self._inner.watch_rematch())


class Client(_Wrapper[AsyncClient]):
    """AsyncClient with blocking methods. Threads may share one."""

    def __init__(
        self,
        servers: str | Sequence[str] = DEFAULT_SERVER,
        *,
        tls: bool = False,
        ca: bytes | None = None,
        timing: Timing = TIMING,
    ) -> None:
        super().__init__(AsyncClient(servers, tls=tls, ca=ca, timing=timing))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    close = _blocking(AsyncClient.close)
    ticket_for = _blocking(AsyncClient.ticket_for)
    describe_games = _blocking(AsyncClient.describe_games)
    create_table = _blocking(AsyncClient.create_table)
    list_tables = _blocking(AsyncClient.list_tables)
    get_table = _blocking(AsyncClient.get_table)
    get_history = _blocking(AsyncClient.get_history)
    rematch = _blocking(AsyncClient.rematch)
    join_table = _blocking(AsyncClient.join_table)
    set_key = _blocking(AsyncClient.set_key)
    reveal_entropy = _blocking(AsyncClient.reveal_entropy)
    act = _blocking(AsyncClient.act)
    chat = _blocking(AsyncClient.chat)
    leave_table = _blocking(AsyncClient.leave_table)
    return_to_table = _blocking(AsyncClient.return_to_table)
    fill_with_bots = _blocking(AsyncClient.fill_with_bots)
    remove_player = _blocking(AsyncClient.remove_player)
    reissue_token = _blocking(AsyncClient.reissue_token)
    close_table = _blocking(AsyncClient.close_table)
    export_record = _blocking(AsyncClient.export_record)
    share_record = _blocking(AsyncClient.share_record)
    sign_head = _blocking(AsyncClient.sign_head)
    file_dispute = _blocking(AsyncClient.file_dispute)
    get_dispute = _blocking(AsyncClient.get_dispute)
    list_disputes = _blocking(AsyncClient.list_disputes)
    rule_on_dispute = _blocking(AsyncClient.rule_on_dispute)
    list_results = _blocking(AsyncClient.list_results)
    get_leaderboard = _blocking(AsyncClient.get_leaderboard)
    get_ratings = _blocking(AsyncClient.get_ratings)
    get_rating_history = _blocking(AsyncClient.get_rating_history)
    set_muted = _blocking(AsyncClient.set_muted)
    set_blocked = _blocking(AsyncClient.set_blocked)
    list_ignored = _blocking(AsyncClient.list_ignored)
    report_player = _blocking(AsyncClient.report_player)
    list_player_reports = _blocking(AsyncClient.list_player_reports)
    get_player_report = _blocking(AsyncClient.get_player_report)
    close_player_report = _blocking(AsyncClient.close_player_report)
    impose_sanction = _blocking(AsyncClient.impose_sanction)
    lift_sanction = _blocking(AsyncClient.lift_sanction)
    list_moderation_acts = _blocking(AsyncClient.list_moderation_acts)
    list_webhook_receivers = _blocking(AsyncClient.list_webhook_receivers)
    list_webhook_failures = _blocking(AsyncClient.list_webhook_failures)
    resend_webhooks = _blocking(AsyncClient.resend_webhooks)
    send_test_webhook = _blocking(AsyncClient.send_test_webhook)
    forget_webhook_receiver = _blocking(AsyncClient.forget_webhook_receiver)
    create_tournament = _blocking(AsyncClient.create_tournament)
    join_tournament = _blocking(AsyncClient.join_tournament)
    leave_tournament = _blocking(AsyncClient.leave_tournament)
    start_tournament = _blocking(AsyncClient.start_tournament)
    cancel_tournament = _blocking(AsyncClient.cancel_tournament)
    get_tournament = _blocking(AsyncClient.get_tournament)
    list_tournaments = _blocking(AsyncClient.list_tournaments)
    describe_sign_in = _blocking(AsyncClient.describe_sign_in)
    create_player = _blocking(AsyncClient.create_player)
    sign_in = _blocking(AsyncClient.sign_in)
    create_link_code = _blocking(AsyncClient.create_link_code)
    replace_recovery_code = _blocking(AsyncClient.replace_recovery_code)
    get_player = _blocking(AsyncClient.get_player)
    rename_player = _blocking(AsyncClient.rename_player)
    list_seats = _blocking(AsyncClient.list_seats)
    sign_out = _blocking(AsyncClient.sign_out)
    export_player = _blocking(AsyncClient.export_player)
    delete_player = _blocking(AsyncClient.delete_player)
    list_players = _blocking(AsyncClient.list_players)

    def call(self, request: Message, response: type[R], token: str = "") -> R:
        return _run(self._inner.call(request, response, token))

    def join(
        self,
        table_id: str,
        name: str = "",
        *,
        receipt: Path | None = None,
        passing: Passing | None = PASSING,
        player: str = "",
        sign: bool | None = None,
        allow_missing_reveal: bool | None = None,
    ) -> Seat:
        joining = self._inner.join(
            table_id,
            name,
            receipt=receipt,
            passing=passing,
            player=player,
            sign=sign,
            allow_missing_reveal=allow_missing_reveal,
        )
        return Seat(_run(joining))

    def resume(
        self,
        ticket: Ticket,
        *,
        receipt: Path | None = None,
        passing: Passing | None = PASSING,
        player: str = "",
    ) -> Seat:
        return Seat(_run(self._inner.resume(ticket, receipt=receipt, passing=passing, player=player)))

    def matchmake(
        self,
        game: str,
        seats: int,
        token: str,
        *,
        preset: str = "",
        rated: bool = False,
        bots_after_seconds: int = 0,
    ) -> Iterator[MatchmakeResponse]:
        return _iterate(
            self._inner.matchmake(
                game, seats, token, preset=preset, rated=rated, bots_after_seconds=bots_after_seconds
            )
        )

    def find_game(
        self,
        game: str,
        seats: int,
        player: str,
        *,
        preset: str = "",
        rated: bool = False,
        bots_after_seconds: int = 0,
        receipt: Path | None = None,
        passing: Passing | None = PASSING,
        on_waiting: Callable[[int], object] = lambda waiting: None,
    ) -> Seat:
        """`on_waiting` is called on the client's own thread, so it must not call the client."""
        finding = self._inner.find_game(
            game,
            seats,
            player,
            preset=preset,
            rated=rated,
            bots_after_seconds=bots_after_seconds,
            receipt=receipt,
            passing=passing,
            on_waiting=on_waiting,
        )
        return Seat(_run(finding))

    def watch_tournament(self, tournament_id: str, token: str = "") -> Iterator[WatchTournamentResponse]:
        return _iterate(self._inner.watch_tournament(tournament_id, token))

    def tournament_seats(
        self,
        tournament_id: str,
        player: str,
        *,
        receipts: Path | None = None,
        passing: Passing | None = PASSING,
    ) -> Iterator[Seat]:
        return map(
            Seat,
            _iterate(self._inner.tournament_seats(tournament_id, player, receipts=receipts, passing=passing)),
        )

    def watch_results(
        self, game: str, token: str, *, after_seq: int = 0, after_hash: bytes = b""
    ) -> Iterator[ResultEntry]:
        return _iterate(self._inner.watch_results(game, token, after_seq=after_seq, after_hash=after_hash))

    def watch_rematch(self, table_id: str, token: str) -> Iterator[Table]:
        return _iterate(self._inner.watch_rematch(table_id, token))

    def watch(
        self, table_id: str, token: str = "", *, after_seq: int | None = None, after_hash: bytes = b""
    ) -> Watch:
        return Watch(self._inner.watch(table_id, token, after_seq=after_seq, after_hash=after_hash))

    def play_stream(self, table_id: str = "") -> PlayStream:
        return PlayStream(self._inner.play_stream(table_id))
