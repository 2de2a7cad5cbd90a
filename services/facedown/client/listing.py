"""Following a list through its pages."""

from typing import Any

from facedown.client.connection import Connection


async def listed(
    connection: Connection, request: Any, response: type[Any], token: str, field: str, limit: int | None
) -> list[Any]:
    """The items in one field of each page: all of them, or up to `limit`."""
    items: list[Any] = []
    while limit is None or len(items) < limit:
        page = await connection.call(request, response, token)
        items += getattr(page, field)
        if not page.next_page_token:
            break
        request.page_token = page.next_page_token
    return items[:limit]
