"""Every RPC of WebhookService as a method. `admin` is the admin's token."""

from facedown.client.connection import Connection
from facedown.client.listing import listed
from facedown.v1 import webhook_service_pb2 as pb


class WebhookCalls:
    connection: Connection

    async def list_webhook_receivers(self, admin: str) -> list[pb.WebhookReceiver]:
        request = pb.ListWebhookReceiversRequest()
        return list((await self.connection.call(request, pb.ListWebhookReceiversResponse, admin)).receivers)

    async def list_webhook_failures(
        self, admin: str, receiver: str, *, limit: int | None = None
    ) -> list[pb.WebhookFailure]:
        """Newest first: all of them, or up to `limit`."""
        request = pb.ListWebhookFailuresRequest(receiver=receiver, page_size=200)
        return await listed(
            self.connection, request, pb.ListWebhookFailuresResponse, admin, "failures", limit
        )

    async def resend_webhooks(self, admin: str, receiver: str, message_id: str = "") -> int:
        """One failed message, or all. Gives their number."""
        request = pb.ResendWebhooksRequest(receiver=receiver, message_id=message_id)
        return (await self.connection.call(request, pb.ResendWebhooksResponse, admin)).count

    async def send_test_webhook(self, admin: str, receiver: str) -> str:
        """Gives the message's id."""
        request = pb.SendTestWebhookRequest(receiver=receiver)
        return (await self.connection.call(request, pb.SendTestWebhookResponse, admin)).message_id

    async def forget_webhook_receiver(self, admin: str, receiver: str) -> None:
        request = pb.ForgetWebhookReceiverRequest(receiver=receiver)
        await self.connection.call(request, pb.ForgetWebhookReceiverResponse, admin)
