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
from facedown.v1.prompt_pb2 import Prompt
from facedown.v1.table_pb2 import Table, Update
from facedown.v1.table_service_pb2 import PlayResponse

A = TypeVar("A")
Inner = TypeVar("Inner", covariant=True)
P = ParamSpec("P")
T = TypeVar("T")

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="facedown-client", daemon=True).start()
    return loop


def _run(work: Coroutine[Any, Any, T]) -> T:
    with _starting:
        future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    finally:
        future.cancel()  # after Ctrl-C


def _each(items: AsyncGenerator[T]) -> Iterator[T]:
    async def step() -> T | None:
        return await anext(items, None)

    while (item := _run(step())) is not None:
        yield item  # if the caller stops early, asyncio closes `items` on its own loop


class _Front(Generic[Inner]):
    def __init__(self, inner: Inner) -> None:
        self._inner = inner


def _awaited(
    method: Callable[Concatenate[A, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[_Front[A], P], T]:
    @wraps(method)
    def call(front: _Front[A], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _run(method(front._inner, *args, **kwargs))

    return call


def _on_loop(method: Callable[Concatenate[A, P], T]) -> Callable[Concatenate[_Front[A], P], T]:
    @wraps(method)
    async def call(inner: A, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return method(inner, *args, **kwargs)

    return _awaited(call)


class Watch(_Front[AsyncWatch]):
    seconds_until = _on_loop(AsyncWatch.seconds_until)

    @property
    def table(self) -> Table:
        return self._inner.table

    @property
    def behind(self) -> bool:
        return self._inner.behind

    def __iter__(self) -> Iterator[Update]:
        return _each(self._inner.updates())


class PlayStream(_Front[AsyncPlayStream]):
    subscribe = _on_loop(AsyncPlayStream.subscribe)
    unsubscribe = _on_loop(AsyncPlayStream.unsubscribe)
    move = _on_loop(AsyncPlayStream.move)

    def __iter__(self) -> Iterator[PlayResponse]:
        return _each(self._inner.__aiter__())


class Seat(_Front[AsyncSeat]):
    act = _awaited(AsyncSeat.act)
    play = _awaited(AsyncSeat.play)
    chat = _awaited(AsyncSeat.chat)
    leave = _awaited(AsyncSeat.leave)
    come_back = _awaited(AsyncSeat.come_back)
    sign_head = _awaited(AsyncSeat.sign_head)
    export = _awaited(AsyncSeat.export)
    dispute = _awaited(AsyncSeat.dispute)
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

    def updates(self) -> Iterator[Update]:
        return _each(self._inner.updates())


class Client(_Front[AsyncClient]):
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

    close = _awaited(AsyncClient.close)
    ticket_for = _awaited(AsyncClient.ticket_for)
    describe_games = _awaited(AsyncClient.describe_games)
    create_table = _awaited(AsyncClient.create_table)
    list_tables = _awaited(AsyncClient.list_tables)
    get_table = _awaited(AsyncClient.get_table)
    get_history = _awaited(AsyncClient.get_history)
    rematch = _awaited(AsyncClient.rematch)
    join_table = _awaited(AsyncClient.join_table)
    reveal_entropy = _awaited(AsyncClient.reveal_entropy)
    act = _awaited(AsyncClient.act)
    chat = _awaited(AsyncClient.chat)
    leave_table = _awaited(AsyncClient.leave_table)
    return_to_table = _awaited(AsyncClient.return_to_table)
    fill_with_bots = _awaited(AsyncClient.fill_with_bots)
    remove_player = _awaited(AsyncClient.remove_player)
    reissue_token = _awaited(AsyncClient.reissue_token)
    close_table = _awaited(AsyncClient.close_table)
    export_record = _awaited(AsyncClient.export_record)
    sign_head = _awaited(AsyncClient.sign_head)
    file_dispute = _awaited(AsyncClient.file_dispute)
    get_dispute = _awaited(AsyncClient.get_dispute)

    def call(self, request: Message, response: type[R], token: str = "") -> R:
        return _run(self._inner.call(request, response, token))

    def join(
        self, table_id: str, name: str = "", *, receipt: Path | None = None, passing: Passing | None = PASSING
    ) -> Seat:
        return Seat(_run(self._inner.join(table_id, name, receipt=receipt, passing=passing)))

    def resume(
        self, ticket: Ticket, *, receipt: Path | None = None, passing: Passing | None = PASSING
    ) -> Seat:
        return Seat(_run(self._inner.resume(ticket, receipt=receipt, passing=passing)))

    def watch(
        self, table_id: str, token: str = "", *, after_seq: int | None = None, after_hash: bytes = b""
    ) -> Watch:
        return Watch(self._inner.watch(table_id, token, after_seq=after_seq, after_hash=after_hash))

    def play_stream(self, table_id: str = "") -> PlayStream:
        return PlayStream(self._inner.play_stream(table_id))
