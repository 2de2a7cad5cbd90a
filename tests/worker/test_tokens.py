"""Every RPC with no token, another table's token and another seat's token."""

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass

from facedown.v1 import audit_service_pb2, table_service_pb2
from tests.support.api import bearer

METHODS = {
    method.name: method
    for module in (table_service_pb2, audit_service_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}

OK, MISSING, WRONG, DENIED = "OK", "MISSING_TOKEN", "WRONG_TOKEN", "NOT_ALLOWED"

# Aimed at p1 of a live table: the answers to no token, to another table's p1, and to this table's p2.
ANSWERS = {
    "DescribeGames": (OK, OK, OK),
    "CreateTable": (OK, OK, OK),
    "ListTables": (MISSING, DENIED, DENIED),
    "JoinTable": ("TABLE_FULL",) * 3,
    "GetTable": (OK, WRONG, OK),
    "GetHistory": (OK, WRONG, OK),
    "Watch": (OK, WRONG, OK),
    "Play": (MISSING, WRONG, "NOT_YOUR_PROMPT"),
    "Act": (MISSING, WRONG, "NOT_YOUR_PROMPT"),
    "RevealEntropy": (MISSING, WRONG, "WRONG_STATE"),
    "Chat": (MISSING, WRONG, OK),
    "LeaveTable": (MISSING, WRONG, OK),
    "ReturnToTable": (MISSING, WRONG, OK),
    "SetKey": (MISSING, WRONG, OK),
    "FillWithBots": (MISSING, WRONG, DENIED),
    "RemovePlayer": (MISSING, WRONG, DENIED),
    "ReissueToken": (MISSING, WRONG, DENIED),
    "CloseTable": (MISSING, WRONG, DENIED),
    "Rematch": (MISSING, WRONG, "WRONG_STATE"),
    "WatchRematch": (MISSING, WRONG, "WRONG_STATE"),
    "ExportRecord": (MISSING, WRONG, "WRONG_STATE"),
    "ReplayRecord": (MISSING, WRONG, "WRONG_STATE"),
    "GetVerdict": (MISSING, WRONG, OK),  # pending
    "ShareRecord": (MISSING, WRONG, "WRONG_STATE"),
    "SignHead": (MISSING, WRONG, OK),
    "FileDispute": (MISSING, WRONG, OK),
    "GetDispute": (MISSING, WRONG, "UNKNOWN_DISPUTE"),  # not even that there is one
    "ListDisputes": (MISSING, WRONG, OK),
    "RuleOnDispute": (MISSING, DENIED, DENIED),
}


async def ask(api, name, token, fields):
    """The RPC's first response, or the reason that it was refused."""
    method = METHODS[name]
    request, response = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
    route = (f"/{method.containing_service.full_name}/{name}", request.SerializeToString, response.FromString)
    if method.client_streaming:
        move = {"prompt_id": fields["prompt_id"], "text": fields["text"]}
        batch = request(subscriptions=[{"table_id": fields["table_id"], "token": token}], moves=[move])
        async for answer in api.channel.stream_stream(*route)(iter([batch])):
            for result in answer.results:
                return result.status.reason or answer
    message = request(
        **{key: value for key, value in fields.items() if key in method.input_type.fields_by_name}
    )
    try:
        if method.server_streaming:
            return await api.channel.unary_stream(*route)(message, metadata=bearer(token)).read()
        return await api.channel.unary_unary(*route)(message, metadata=bearer(token))
    except grpc.aio.AioRpcError as error:
        return error.trailing_metadata()["facedown-reason"]


@pytest.mark.parametrize("name", METHODS)
async def test_no_token_but_its_own_acts_for_a_seat_or_sees_its_cards(api, name):
    table, other = await api.table(), await api.table()
    before = await api.now(table, "p1")
    fields = {"table_id": table.id, "hand": 1, "note": "private to p1"}
    dispute = (await ask(api, "FileDispute", table.tokens["p1"], fields)).dispute
    fields |= {"game": "cockroach", "seats": 3, "all_live": True, "entropy": bytes(16), "note": "of p2"}
    fields |= {"seat": "p1", "viewer": "p1", "dispute_id": dispute.id}
    fields |= {"prompt_id": before.prompt.id, "text": before.prompt.default_move}

    answers = [await ask(api, name, token, fields) for token in ("", other.tokens["p1"], table.tokens["p2"])]

    assert tuple(each if isinstance(each, str) else OK for each in answers) == ANSWERS[name]
    after = await api.now(table, "p1")
    assert (after.view, after.prompt, after.table.players[0]) == (
        before.view,
        before.prompt,
        before.table.players[0],
    )
    hand = type(before.view.cockroach)(hand=before.view.cockroach.hand).SerializeToString()
    for answer in answers:
        sent = b"" if isinstance(answer, str) else answer.SerializeToString()
        assert hand not in sent and b"private to p1" not in sent
