"""A stream's messages keep their order, whether they take the shortcut or wait for its task."""

import asyncio
import gc
import subprocess
import sys
from random import Random

import pytest

from facedown.worker.outboxes import Flusher, Outbox
from facedown.worker.stream_writer import StreamWriter


class Wire:
    """Like a gRPC stream, it takes one write at a time. The test says when each one ends."""

    def __init__(self):
        self.written, self.under_way = [], None

    async def write(self, message):
        assert self.under_way is None, "two writes at once"
        self.written.append(message)
        self.under_way = asyncio.Future()
        await self.under_way

    def end_write(self, error=None):
        write, self.under_way = self.under_way, None
        if write:
            write.set_exception(error) if error else write.set_result(None)


async def turns(count=10):
    for _ in range(count):
        await asyncio.sleep(0)


def streaming(wire, joined):
    writer = StreamWriter(wire.write)
    outbox, taken = Outbox(Flusher(), joined, writer.offer), []

    async def stream():
        async with writer:
            while messages := await outbox.take():
                taken.extend(messages)
                for message in messages:
                    await writer.send(message)

    return outbox, asyncio.create_task(stream()), taken


async def writing(wire, message):
    """A stream whose one message has taken the shortcut, and is under way."""
    outbox, stream, taken = streaming(wire, 1)
    await turns()
    outbox.put(message)
    await turns()
    return outbox, stream, taken


@pytest.mark.parametrize("joined", [1, 3])
@pytest.mark.parametrize("seed", range(10))
async def test_every_frame_is_written_once_and_in_order_however_slow_the_writes(seed, joined):
    wire, random = Wire(), Random(seed)
    outbox, stream, taken = streaming(wire, joined)
    for number in range(200):
        outbox.put(bytes([number]))
        for _ in range(random.randrange(12)):
            await turns(random.randrange(3))
            if random.random() < 0.5:
                wire.end_write()
    outbox.close()
    while not stream.done():
        wire.end_write()
        await turns(1)

    await stream
    assert b"".join(wire.written) == bytes(range(200))
    assert max(map(len, wire.written)) <= joined
    assert 0 < len(taken) < len(wire.written)  # so both ways were used


async def test_a_stream_does_not_end_before_its_last_write():
    wire = Wire()
    outbox, stream, taken = await writing(wire, b"last")
    outbox.close()
    await turns()
    assert (wire.written, taken, stream.done()) == ([b"last"], [], False)

    wire.end_write()

    await stream


async def test_a_write_that_failed_ends_the_stream_and_nothing_follows_it():
    wire = Wire()
    outbox, stream, _ = await writing(wire, b"lost")
    wire.end_write(ConnectionError())

    outbox.put(b"later")

    with pytest.raises(ConnectionError):
        await stream
    assert wire.written == [b"lost"]


async def test_a_client_that_hangs_up_in_a_write_leaves_nothing_in_the_log():
    wire, complaints = Wire(), []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: complaints.append(context))
    outbox, stream, _ = await writing(wire, b"lost")

    wire.end_write(ConnectionError())
    stream.cancel()
    await turns()

    assert stream.cancelled()
    del outbox, stream
    gc.collect()
    assert not complaints


BURST = """
import asyncio, grpc
from facedown.worker import event_loop

skip, turns = event_loop._skip_to_last_byte, []
event_loop._skip_to_last_byte = lambda *arguments: turns.append(skip(*arguments))

async def echo(request, context):
    return request

async def burst():
    server, handlers = grpc.aio.server(), {"Echo": grpc.unary_unary_rpc_method_handler(echo)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("test", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        sent = [str(number).encode() for number in range(500)]
        call = channel.unary_unary("/test/Echo")
        answers = await asyncio.gather(*(call(each, timeout=60) for each in sent))
    await server.stop(None)
    print("answered" if answers == sent else "garbled", "skipping" if turns else "unknown reader")

with asyncio.Runner(loop_factory=event_loop.EventLoop) as runner:
    runner.run(burst())
"""


def test_the_event_loop_knows_grpc_s_reader_and_loses_none_of_a_burst():
    """In a process of its own, since gRPC shares one queue among all the loops of a process."""
    done = subprocess.run([sys.executable, "-c", BURST], capture_output=True, text=True, timeout=120)
    assert done.stdout == "answered skipping\n", done.stderr
