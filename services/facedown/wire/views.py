"""A game's views as the bytes of its view message."""

from collections.abc import Callable
from functools import cache
from typing import Any

from facedown.engine import Seat, View
from facedown.engine.games import BUILT_IN, AnyGame
from facedown.v1 import games_pb2, table_pb2
from facedown.wire.encoding import Writer, field_header, item_writer, write, writers
from facedown.wire.games import whole_view_message
from facedown.wire.prompts import Prompts


@cache
def _layout(game: str) -> tuple[Callable[[int], bytes], dict[str, Writer], dict[str, Writer]]:
    field = games_pb2.View.DESCRIPTOR.fields_by_name[game]
    assert field.message_type
    lists = [each for each in field.message_type.fields if each.message_type and each.is_repeated]
    items = {each.name: item_writer(each) for each in lists}
    return field_header(table_pb2.Update.VIEW_FIELD_NUMBER, field.number), writers(field.message_type), items


class Views:
    """One table's views. A move changes little, so each part is serialized again only if it differs."""

    __slots__ = ("_fields", "_header", "_items", "_last", "_made", "_parts", "_public", "_stamp", "prompts")

    def __init__(self, game: str) -> None:
        if game in BUILT_IN:
            self._header, self._fields, self._items = _layout(game)
        self.prompts = Prompts()
        self._stamp: object = None
        self._public = b""
        self._made: dict[Seat | None, bytes] = {}  # each viewer's, since the game last changed
        self._last: dict[str, tuple[Any, bytes]] = {}  # by a public field's name, or by a seat
        self._parts: dict[str, list[bytes]] = {}  # of each item of a list of messages

    def follow(self, game: AnyGame) -> None:
        """Call after each event, before `field_for`."""
        stamp = game.view_stamp()
        if stamp is None or stamp is not self._stamp:
            self._stamp, self._made = stamp, {}
            if game.name in BUILT_IN:
                self._public = self._public_part(game.public_view())

    def field_for(self, game: AnyGame, viewer: Seat | None) -> bytes:
        """A viewer's whole view, as a field of an Update."""
        if made := self._made.get(viewer):
            return made
        if game.name not in BUILT_IN:
            made = table_pb2.Update(view=whole_view_message(game, viewer)).SerializeToString(
                deterministic=True
            )
        elif viewer is None:
            made = self._header(len(self._public)) + self._public
        else:
            private, last = game.private_view(viewer), self._last.get(viewer)
            if last is None or last[0] != private:
                last = self._last[viewer] = private, write(self._fields, private)
            made = self._header(len(self._public) + len(last[1])) + self._public + last[1]
        self._made[viewer] = made
        return made

    def _public_part(self, view: View) -> bytes:
        fields = []
        for name, value in view.items():
            last = self._last.get(name)
            if last is None or last[0] != value:
                field = self._list(name, value, last) if name in self._items else self._fields[name](value)
                last = self._last[name] = value, field
            fields.append(last[1])
        return b"".join(fields)

    def _list(self, name: str, items: list[View], last: tuple[list[View], bytes] | None) -> bytes:
        write_item, parts = self._items[name], []
        if last:
            for item, old, part in zip(items, last[0], self._parts[name], strict=False):
                parts.append(part if item == old else write_item(item))
        parts += map(write_item, items[len(parts) :])
        self._parts[name] = parts
        return b"".join(parts)
