"""Reads a request that came over HTTP, at a cost that is bounded before it is paid."""

import json
from dataclasses import dataclass

from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from facedown.table.refusals import Refusal
from facedown.worker.limits import LARGEST_REQUEST, MOST_IN_A_BATCH, admit_bulky
from facedown.worker.scheduler import Scheduler

# JSON costs by its values, which are counted by the commas and opening brackets.
FEW_VALUES, MOST_VALUES = 100, 2500
LONGEST_PARSE_ERROR = 200  # characters quoted to the caller


@dataclass(slots=True)
class Body:
    data: bytes
    is_json: bool


async def read_request(body: Body, method: MethodDescriptor, scheduler: Scheduler) -> Message:
    request = GetMessageClass(method.input_type)()
    data, body.data = body.data, b""  # connectrpc keeps the body of a refused call until the collector runs
    try:
        if body.is_json:
            await _read_json(data or b"{}", request, method.name == "Play", scheduler)
            return request
        if len(data) > LARGEST_REQUEST:
            await admit_bulky(method.name, data, scheduler)
        request.ParseFromString(data)
    except (DecodeError, ValueError, RecursionError):
        raise Refusal("BAD_REQUEST", "The request is not a message of this RPC.") from None
    except json_format.ParseError as error:
        detail = str(error).partition("\n")[0][:LONGEST_PARSE_ERROR].encode(errors="replace").decode()
        raise Refusal("BAD_REQUEST", f"The request is not a message of this RPC. {detail}") from None
    return request


async def _read_json(data: bytes, request: Message, is_batch: bool, scheduler: Scheduler) -> None:
    if len(data) > LARGEST_REQUEST:
        await scheduler.pace()
    values, most = sum(map(data.count, (b",", b"{", b"["))), MOST_IN_A_BATCH if is_batch else MOST_VALUES
    if values > most:
        raise Refusal("BAD_REQUEST", f"The request is too big: it may have {most:,} values of JSON.")
    if values > FEW_VALUES:
        await scheduler.pace()
    if values <= MOST_VALUES:
        json_format.Parse(data, request)
        return
    batch = json.loads(data)
    if not isinstance(batch, dict) or not all(isinstance(items, list | None) for items in batch.values()):
        raise json_format.ParseError("A batch is an object of lists.")
    for field, items in batch.items():
        for item in items or ():
            part = type(request)()
            await scheduler.pace()
            await _read_json(json.dumps({field: [item]}).encode(), part, False, scheduler)
            request.MergeFrom(part)
