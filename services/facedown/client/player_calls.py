"""Every RPC of PlayerService as a method. `token` is a player's, or with a `player_id` the admin's."""

from facedown.client.connection import Connection
from facedown.v1 import player_service_pb2 as pb


class PlayerCalls:
    connection: Connection

    async def describe_sign_in(self) -> pb.DescribeSignInResponse:
        return await self.connection.call(pb.DescribeSignInRequest(), pb.DescribeSignInResponse)

    async def create_player(self, name: str, *, token: str = "") -> pb.CreatePlayerResponse:
        """A guest. Keep its `token` and its `recovery_code`. A host without guests needs the admin token."""
        return await self.connection.call(pb.CreatePlayerRequest(name=name), pb.CreatePlayerResponse, token)

    async def sign_in(
        self, *, recovery_code: str = "", link_code: str = "", jwt: str = "", name: str = "", token: str = ""
    ) -> pb.SignInResponse:
        """By one of the three. A `jwt` with a guest's `token` links that guest to the account."""
        credentials = {"recovery_code": recovery_code, "link_code": link_code, "jwt": jwt}
        given = {kind: secret for kind, secret in credentials.items() if secret}
        if len(given) != 1:
            raise ValueError("Give exactly one of recovery_code, link_code and jwt.")
        return await self.connection.call(pb.SignInRequest(name=name, **given), pb.SignInResponse, token)

    async def create_link_code(self, token: str) -> pb.CreateLinkCodeResponse:
        return await self.connection.call(pb.CreateLinkCodeRequest(), pb.CreateLinkCodeResponse, token)

    async def replace_recovery_code(self, token: str) -> str:
        request = pb.ReplaceRecoveryCodeRequest()
        return (await self.connection.call(request, pb.ReplaceRecoveryCodeResponse, token)).recovery_code

    async def get_player(self, token: str = "", *, player_id: str = "") -> pb.GetPlayerResponse:
        """The token's own player, or anyone's by its id."""
        return await self.connection.call(
            pb.GetPlayerRequest(player_id=player_id), pb.GetPlayerResponse, token
        )

    async def rename_player(self, token: str, name: str) -> pb.Profile:
        request = pb.RenamePlayerRequest(name=name)
        return (await self.connection.call(request, pb.RenamePlayerResponse, token)).player

    async def list_seats(self, token: str, *, player_id: str = "") -> list[pb.PlayerSeat]:
        request = pb.ListSeatsRequest(player_id=player_id)
        return list((await self.connection.call(request, pb.ListSeatsResponse, token)).seats)

    async def sign_out(self, token: str, *, others: bool = False) -> None:
        await self.connection.call(pb.SignOutRequest(others=others), pb.SignOutResponse, token)

    async def export_player(self, token: str, *, player_id: str = "") -> str:
        """All that the host holds about the player, as JSON Lines. Fetches every page, and joins them."""
        request, pages = pb.ExportPlayerRequest(player_id=player_id), []
        while True:
            page = await self.connection.call(request, pb.ExportPlayerResponse, token)
            pages.append(page.lines)
            if not page.next_page_token:
                return "".join(pages)
            request.page_token = page.next_page_token

    async def delete_player(self, token: str, *, player_id: str = "") -> None:
        request = pb.DeletePlayerRequest(player_id=player_id)
        await self.connection.call(request, pb.DeletePlayerResponse, token)

    async def list_players(self, token: str, *, name: str = "") -> list[pb.Profile]:
        """Needs the admin token. Fetches every page, and joins them."""
        request = pb.ListPlayersRequest(name=name, page_size=200)
        players: list[pb.Profile] = []
        while True:
            page = await self.connection.call(request, pb.ListPlayersResponse, token)
            players += page.players
            if not page.next_page_token:
                return players
            request.page_token = page.next_page_token
