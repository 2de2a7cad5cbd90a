"""A game's views as the bytes of its view message."""

from collections.abc import Callable
from functools import cache
from typing import Any

from facedown.engine import Seat, View
from facedown.engine.games import BUILT_IN, AnyGame
from facedown.v1 import games_pb2, table_pb2
from facedown.wire.encoding import Writer, field_header, item_writer, write, writers
from facedown.wire.games import whole_view_message


@cache
def _layout(game: str) -> tuple[Callable[[int], bytes], dict[str, Writer], dict[str, Writer]]:
    field = games_pb2.View.DESCRIPTOR.fields_by_name[game]
    assert field.message_type
    lists = [each for each in field.message_type.fields if each.message_type and each.is_repeated]
    items = {each.name: item_writer(each) for each in lists}
    return field_header(table_pb2.Update.VIEW_FIELD_NUMBER, field.number), writers(field.message_type), items


class Views:
    """One table's views. A move changes little, so each part is serialized again only if it differs.

    `field_header` goes before a view's bytes, to make it the view of an Update.
    """

    __slots__ = ("_fields", "_items", "_last", "_others", "_parts", "field_header", "is_typed")

    def __init__(self, game: str) -> None:
        self.is_typed = game in BUILT_IN  # if not, use `other` alone
        if self.is_typed:
            self.field_header, self._fields, self._items = _layout(game)
        self._others: dict[Seat | None, tuple[bytes, bytes]] = {}  # a head, and the viewer's view there
        self._last: dict[str, tuple[Any, bytes]] = {}  # by a public field's name, or by a seat
        self._parts: dict[str, list[bytes]] = {}  # of each item of a list of messages

    def public(self, view: View) -> bytes:
        fields = []
        for name, value in view.items():
            last = self._last.get(name)
            if last is None or last[0] != value:
                field = self._list(name, value, last) if name in self._items else self._fields[name](value)
                last = self._last[name] = value, field
            fields.append(last[1])
        return b"".join(fields)

    def private(self, seat: Seat, view: View) -> bytes:
        last = self._last.get(seat)
        if last is None or last[0] != view:
            last = self._last[seat] = view, write(self._fields, view)
        return last[1]

    def other(self, game: AnyGame, viewer: Seat | None, head: bytes) -> bytes:
        """A whole view as a field of an Update. It is made once for all of a viewer's streams."""
        last = self._others.get(viewer)
        if last is None or last[0] != head:
            update = table_pb2.Update(view=whole_view_message(game, viewer))
            last = self._others[viewer] = head, update.SerializeToString(deterministic=True)
        return last[1]

    def _list(self, name: str, items: list[View], last: tuple[list[View], bytes] | None) -> bytes:
        write_item, parts = self._items[name], []
        if last:
            for item, old, part in zip(items, last[0], self._parts[name], strict=False):
                parts.append(part if item == old else write_item(item))
        parts += map(write_item, items[len(parts) :])
        self._parts[name] = parts
        return b"".join(parts)
