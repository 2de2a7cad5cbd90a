"""Reads a record that a client has sent. A few packed bytes must not cost the worker a long step."""

import asyncio

from facedown.records.json_lines import Unreadable, decoded, unpacked
from facedown.records.record import Record
from facedown.worker.scheduler import CLIENT, Scheduler

LARGEST_UPLOAD = 16 << 20  # bytes, unpacked
BLOCK = 32 << 10  # bytes: more than any line of a record, in any encoding
MOST_LINE_ENDS = 2000  # in a block


async def read_upload(upload: bytes, scheduler: Scheduler) -> Record:
    """Raises Unreadable."""
    # One at a time, client by client: each thread competes with the event loop for the interpreter.
    async with scheduler.line("uploads", CLIENT.get()), scheduler.line("uploads"):
        data = await asyncio.to_thread(unpacked, upload, LARGEST_UPLOAD)
        for end in range(BLOCK, len(data), BLOCK):
            await scheduler.pace()
            line_ends = data.count(b"\n", end - BLOCK, end) + data.count(b"\r", end - BLOCK, end)
            if not 0 < line_ends <= MOST_LINE_ENDS:
                raise Unreadable("It is mostly blank lines." if line_ends else "It has a far too long line.")
        return await asyncio.to_thread(lambda: Record(decoded(data)))
