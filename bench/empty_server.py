"""The floor: Facedown's API on grpc.aio and uvloop, with no rules, tokens, clocks or log.

It reads every request and answers with small updates that were made in advance, one to each seat.
Usage: python empty_server.py PORT [tuned], where "tuned" borrows a worker's gRPC options and scheduling.
"""

import asyncio
import gc
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import grpc
import uvloop
from google.protobuf.json_format import ParseDict

from facedown.cli.worker import use_batch_scheduling
from facedown.host.worker import GRPC_OPTIONS
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_pb2 import Table, Update

SEATS = ("p1", "p2", "p3", "p4")
LAST_SEQ = 153  # so that a game is about as long as one of random play
HASH = bytes(32)

Context = grpc.aio.ServicerContext[Any, bytes]


@cache
def update(seq: int, seat: str) -> Update:
    canned = Update(seq=seq, hash=HASH, over=seq == LAST_SEQ)
    ParseDict({"seats": [{"seat": each} for each in SEATS], "token": "p1"}, canned.view.cockroach)
    if seat == SEATS[seq % len(SEATS)] and not canned.over:
        ParseDict({"id": str(seq), "choices": [{"verb": "accept"}]}, canned.prompt)
        canned.waiting.add(seat=seat)
    return canned


@cache
def watch_frame(seq: int, seat: str) -> bytes:
    return pb.WatchResponse(update=update(seq, seat)).SerializeToString()


@cache
def play_frame(seq: int, seat: str, subscription: int) -> bytes:
    item = pb.PlayUpdate(update=update(seq, seat), subscription=subscription)
    return pb.PlayResponse(updates=[item]).SerializeToString()


@dataclass
class Room:
    seq: int = 1
    seated: int = 0
    watchers: list[Callable[[int], None]] = field(default_factory=list)

    def watch(self, watcher: Callable[[int], None]) -> None:
        self.watchers.append(watcher)
        watcher(self.seq)


class Empty:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._ids = itertools.count()

    async def create(self, _: pb.CreateTableRequest, __: Context) -> bytes:
        table_id = f"{next(self._ids):024}"
        self._rooms[table_id] = Room()
        return pb.CreateTableResponse(table=Table(id=table_id)).SerializeToString()

    async def join(self, request: pb.JoinTableRequest, _: Context) -> bytes:
        room = self._rooms[request.table_id]
        seat = SEATS[room.seated]
        room.seated += 1
        return pb.JoinTableResponse(seat=seat, token=seat).SerializeToString()

    async def act(self, request: pb.ActRequest, _: Context) -> bytes:
        return pb.ActResponse(seq=self._move(request.table_id), hash=HASH).SerializeToString()

    async def watch(self, request: pb.WatchRequest, context: Context) -> None:
        headers: dict[str, Any] = dict(context.invocation_metadata() or ())
        seat = headers["authorization"].removeprefix("Bearer ")
        events: asyncio.Queue[int] = asyncio.Queue()
        self._rooms[request.table_id].watch(events.put_nowait)
        seq = 0
        while seq < LAST_SEQ:
            seq = await events.get()
            await context.write(watch_frame(seq, seat))

    async def play(self, _: object, context: Context) -> None:
        frames: list[bytes] = []
        ready = asyncio.Event()

        def put(frame: bytes) -> None:
            frames.append(frame)
            ready.set()

        reader = asyncio.create_task(self._read(context, put))
        try:
            while await ready.wait():
                batch = b"".join(frames)
                frames.clear()
                ready.clear()
                await context.write(batch)
        finally:
            reader.cancel()

    async def _read(self, context: Context, put: Callable[[bytes], None]) -> None:
        tables: dict[int, str] = {}

        def subscribe(number: int, table_id: str, seat: str) -> None:
            tables[number] = table_id
            self._rooms[table_id].watch(lambda seq: put(play_frame(seq, seat, number)))

        while isinstance(request := await context.read(), pb.PlayRequest):
            for subscription in request.subscriptions:
                subscribe(subscription.id, subscription.table_id, subscription.token)
            for move in request.moves:
                response, number = pb.PlayResponse(), move.subscription
                seq = self._move(tables[number])
                response.results.add(subscription=number, request_id=move.request_id, seq=seq, hash=HASH)
                put(response.SerializeToString())

    def _move(self, table_id: str) -> int:
        room = self._rooms[table_id]
        room.seq += 1
        for watcher in room.watchers:
            watcher(room.seq)
        if room.seq == LAST_SEQ:
            del self._rooms[table_id]
        return room.seq


async def serve(port: int, tuned: bool) -> None:
    if tuned:
        use_batch_scheduling()
    empty, server = Empty(), grpc.aio.server(options=GRPC_OPTIONS if tuned else ())
    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "CreateTable": grpc.unary_unary_rpc_method_handler(empty.create, pb.CreateTableRequest.FromString),
        "JoinTable": grpc.unary_unary_rpc_method_handler(empty.join, pb.JoinTableRequest.FromString),
        "Act": grpc.unary_unary_rpc_method_handler(empty.act, pb.ActRequest.FromString),
        "Watch": grpc.unary_stream_rpc_method_handler(empty.watch, pb.WatchRequest.FromString),
        "Play": grpc.stream_stream_rpc_method_handler(empty.play, pb.PlayRequest.FromString),
    }
    service = pb.DESCRIPTOR.services_by_name["TableService"].full_name
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
    server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    gc.freeze()
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), "tuned" in sys.argv[2:]))
