"""ModerationService over a test's channel."""

from facedown.v1 import moderation_service_pb2 as pb
from facedown.v1.moderation_service_pb2_grpc import ModerationServiceStub
from tests.support.api import ADMIN_TOKEN, bearer


def moderate(api, method, token=ADMIN_TOKEN, **fields):
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(ModerationServiceStub(api.channel), method)(request, metadata=bearer(token))


def impose(api, kind, whom, reason="Rude", **fields):
    """For good, unless `seconds` is given."""
    fields = ({} if "seconds" in fields else {"for_good": True}) | fields
    kind = f"SANCTION_KIND_{kind.upper()}"
    return moderate(api, "ImposeSanction", player_id=whom.player.id, kind=kind, reason=reason, **fields)


def lift(api, kind, whom, **fields):
    return moderate(
        api, "LiftSanction", player_id=whom.player.id, kind=f"SANCTION_KIND_{kind.upper()}", **fields
    )


async def report(api, by, whom, category="chat", **fields):
    fields = {"player_id": whom.player.id, "category": f"REPORT_CATEGORY_{category.upper()}"} | fields
    return (await moderate(api, "ReportPlayer", by.token, **fields)).report_id
