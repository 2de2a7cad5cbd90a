"""One greedy client: python greedy.py NAME PORT HTTP_PORT SECONDS LONG_TABLE QUIET_TABLE

It prints a line once it has begun. Its forwarded address makes it another client than the quiet table's.
"""

import asyncio
import gzip
import json
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import grpc

from facedown.v1 import prompt_pb2
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub

ADDRESS = (("x-forwarded-for", "192.0.2.1"),)
ENDLESS = {"hands": 10_000, "chips": 1_000_000, "max_bet": 2}


class Greedy:
    def __init__(self, port: int, http_port: int, long_table: str, quiet_table: str) -> None:
        self.ports, self.long_table, self.quiet_table = (port, http_port), long_table, quiet_table
        self.stub: Any = TableServiceStub(grpc.aio.insecure_channel(f"127.0.0.1:{port}"))

    def call(self, method: str, **fields: Any) -> Any:
        return getattr(self.stub, method)(getattr(pb, f"{method}Request")(**fields), metadata=ADDRESS)

    async def bots_table(self, bot: str, **options: int) -> str:
        made = await self.call(
            "CreateTable",
            game="cosmic",
            seats=4,
            bots=4,
            bot=bot,
            bot_millis=0,
            options={"cosmic": ENDLESS | options},
        )
        return str(made.table.id)

    async def thousand_events(self) -> str:
        table_id = await self.bots_table("random", hands=20)
        await drain(self.call("Watch", table_id=table_id))
        return table_id

    async def gzipped_json(self) -> None:
        body = gzip.compress(
            json.dumps({"move": {"values": [{}] * 1_300_000}}, separators=(",", ":")).encode()
        )
        head = (
            "POST /facedown.v1.TableService/Act HTTP/1.1\r\nhost: bench\r\nconnection: close\r\n"
            f"x-forwarded-for: {ADDRESS[0][1]}\r\ncontent-type: application/json\r\n"
            f"content-encoding: gzip\r\ncontent-length: {len(body)}\r\n\r\n"
        )

        async def post() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.ports[1])
            writer.write(head.encode() + body)
            await reader.read()
            writer.close()

        await again_and_again(post, at_once=4)

    async def huge_move(self) -> None:
        move = prompt_pb2.Move.FromString(b"\x12\x00" * 2_000_000)
        request = pb.ActRequest(table_id=self.long_table, move=move).SerializeToString()
        act: Any = grpc.aio.insecure_channel(f"127.0.0.1:{self.ports[0]}").unary_unary(
            "/facedown.v1.TableService/Act"
        )
        await again_and_again(lambda: act(request, metadata=ADDRESS))

    async def spectator_s_moves(self) -> None:
        table_id = self.quiet_table
        moves = [pb.PlayMove(subscription=1, prompt_id="none", text="fold")] * 4999
        watch = pb.Subscription(id=1, table_id=table_id)
        batches = [
            pb.PlayRequest(subscriptions=[watch], moves=moves),
            pb.PlayRequest(moves=[*moves, moves[0]]),
        ]

        async def play() -> None:
            answered, stream = 0, self.stub.Play(iter(batches), metadata=ADDRESS)
            while answered < 9999:
                answered += len((await stream.read()).results)
            stream.cancel()

        await again_and_again(play)

    async def histories(self) -> None:
        table_id = await self.thousand_events()
        await again_and_again(lambda: self.call("GetHistory", table_id=table_id, page_size=1000), at_once=50)

    async def resumed_streams(self) -> None:
        table_id = await self.thousand_events()
        await again_and_again(lambda: drain(self.call("Watch", table_id=table_id, after_seq=0)), at_once=1000)

    async def long_history(self) -> None:
        async def read() -> None:
            page = await self.call("GetHistory", table_id=self.long_table)
            while page.more:
                page = await self.call("GetHistory", table_id=self.long_table, after_seq=page.updates[-1].seq)

        await again_and_again(read)

    async def ended_table(self) -> None:
        await again_and_again(lambda: self.call("GetTable", table_id=self.long_table))

    async def bots_alone(self) -> None:
        for _ in range(50):
            await self.bots_table("strong")
        await again_and_again(lambda: asyncio.sleep(1))

    async def spectators(self) -> None:
        table_id = self.quiet_table
        await again_and_again(lambda: drain(self.call("Watch", table_id=table_id)), at_once=1000)

    async def idle_connections(self) -> None:
        held = [await asyncio.open_connection("127.0.0.1", self.ports[number % 2]) for number in range(1100)]
        await again_and_again(lambda: asyncio.sleep(len(held)))


async def drain(stream: Any) -> None:
    async for _ in stream:
        pass


async def again_and_again(ask: Callable[[], Awaitable[object]], at_once: int = 1) -> None:
    async def repeat() -> None:
        while True:
            with suppress(grpc.aio.AioRpcError):
                await ask()

    print("begun", flush=True)
    await asyncio.gather(*(repeat() for _ in range(at_once)))


async def main(name: str, port: str, http_port: str, seconds: str, long_table: str, quiet_table: str) -> None:
    os.nice(19)  # it shares a core with the client that measures
    greedy = Greedy(int(port), int(http_port), long_table, quiet_table)
    await asyncio.wait_for(getattr(greedy, name)(), int(seconds))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
