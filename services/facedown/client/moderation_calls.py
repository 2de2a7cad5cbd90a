"""Every RPC of ModerationService as a method. `token` is a player's, and `admin` the admin's."""

from typing import Literal

from facedown.client.connection import Connection
from facedown.client.listing import listed
from facedown.v1 import moderation_service_pb2 as pb

Category = Literal["chat", "name", "cheating", "stalling", "other"]
Kind = Literal["mute", "ban"]


class ModerationCalls:
    connection: Connection

    async def set_muted(self, token: str, player_id: str, muted: bool = True) -> None:
        """The host only keeps the list. Hiding that player's chat is up to each client."""
        request = pb.SetMutedRequest(player_id=player_id, muted=muted)
        await self.connection.call(request, pb.SetMutedResponse, token)

    async def set_blocked(self, token: str, player_id: str, blocked: bool = True) -> None:
        request = pb.SetBlockedRequest(player_id=player_id, blocked=blocked)
        await self.connection.call(request, pb.SetBlockedResponse, token)

    async def list_ignored(self, token: str, *, ids_only: bool = False) -> pb.ListIgnoredResponse:
        request = pb.ListIgnoredRequest(ids_only=ids_only)
        return await self.connection.call(request, pb.ListIgnoredResponse, token)

    async def report_player(
        self, token: str, player_id: str, category: Category, note: str = "", *, table_id: str = ""
    ) -> str:
        """Gives the report's id."""
        request = pb.ReportPlayerRequest(
            player_id=player_id,
            category=pb.ReportCategory.Value(f"REPORT_CATEGORY_{category.upper()}"),
            note=note,
            table_id=table_id,
        )
        return (await self.connection.call(request, pb.ReportPlayerResponse, token)).report_id

    async def list_player_reports(
        self, admin: str, *, only_open: bool = False, player_id: str = "", limit: int | None = None
    ) -> list[pb.PlayerReport]:
        """Newest first: all of them, or up to `limit`."""
        request = pb.ListPlayerReportsRequest(only_open=only_open, player_id=player_id, page_size=200)
        return await listed(self.connection, request, pb.ListPlayerReportsResponse, admin, "reports", limit)

    async def get_player_report(self, admin: str, report_id: str) -> pb.GetPlayerReportResponse:
        request = pb.GetPlayerReportRequest(report_id=report_id)
        return await self.connection.call(request, pb.GetPlayerReportResponse, admin)

    async def close_player_report(self, admin: str, report_id: str, resolution: str = "") -> pb.PlayerReport:
        request = pb.ClosePlayerReportRequest(report_id=report_id, resolution=resolution)
        return (await self.connection.call(request, pb.ClosePlayerReportResponse, admin)).report

    async def impose_sanction(
        self, admin: str, player_id: str, kind: Kind, reason: str, *, seconds: int | None
    ) -> pb.ModerationAct:
        """With `seconds=None` it is for good."""
        request = pb.ImposeSanctionRequest(
            player_id=player_id,
            kind=pb.SanctionKind.Value(f"SANCTION_KIND_{kind.upper()}"),
            reason=reason,
            for_good=True,
        )
        if seconds is not None:
            request.seconds = seconds
        return (await self.connection.call(request, pb.ImposeSanctionResponse, admin)).act

    async def lift_sanction(
        self, admin: str, player_id: str, kind: Kind, reason: str = ""
    ) -> pb.ModerationAct:
        request = pb.LiftSanctionRequest(
            player_id=player_id, kind=pb.SanctionKind.Value(f"SANCTION_KIND_{kind.upper()}"), reason=reason
        )
        return (await self.connection.call(request, pb.LiftSanctionResponse, admin)).act

    async def list_moderation_acts(
        self, token: str, *, player_id: str = "", only_in_force: bool = False, limit: int | None = None
    ) -> list[pb.ModerationAct]:
        """All of them, or up to `limit`: everybody's for the admin's token, and its own for a player's."""
        request = pb.ListModerationActsRequest(
            player_id=player_id, only_in_force=only_in_force, page_size=200
        )
        return await listed(self.connection, request, pb.ListModerationActsResponse, token, "acts", limit)
