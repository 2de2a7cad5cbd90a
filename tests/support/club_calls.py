"""ClubService over a test's channel, and short ways to a result."""

from facedown.v1 import club_service_pb2 as pb
from facedown.v1.club_service_pb2_grpc import ClubServiceStub
from tests.support.api import ADMIN_TOKEN, bearer
from tests.support.audit_calls import call


def club_call(api, method, token="", **fields):
    """Await it, or iterate over it if it streams."""
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(ClubServiceStub(api.channel), method)(request, metadata=bearer(token))


async def rated_table(api, *players, game="cockroach", **fields):
    """Owned by the first player, with all of them seated in this order."""
    table = await api.table(
        game, len(players), joining=0, turn_seconds=None, rated=True, token=players[0].token, **fields
    )
    for player in players:
        await api.join(table, token=player.token)
    return table


async def leave(api, table, *seats):
    for seat in seats:
        await api.as_seat("LeaveTable", table, seat)


async def rated_game(api, *players, **fields):
    """The shortest there is: all leave, the best last. The jobs have yet to audit it."""
    table = await rated_table(api, *players, **fields)
    await leave(api, table, *reversed(table.tokens))
    return table


async def void(api, table, voided=True, seat="p1"):
    """Rules on the seat's dispute, which is filed the first time."""
    filed = await call(
        api, "FileDispute", table.tokens[seat], table_id=table.id, hand=1, request_id="to void"
    )
    await call(
        api, "RuleOnDispute", ADMIN_TOKEN, dispute_id=filed.dispute.id, upheld=True, void_result=voided
    )


async def results(api, token=ADMIN_TOKEN, **fields):
    return list((await club_call(api, "ListResults", token, **fields)).results)


async def leaderboard(api, game="cockroach", **fields):
    """Every page."""
    page = await club_call(api, "GetLeaderboard", game=game, **fields)
    entries = list(page.entries)
    while page.next_page_token:
        page = await club_call(api, "GetLeaderboard", game=game, page_token=page.next_page_token, **fields)
        entries += page.entries
    return entries
