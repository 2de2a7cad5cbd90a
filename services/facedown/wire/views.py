"""A game's views as the bytes of its view message."""

from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor

from facedown.engine import Seat, View
from facedown.v1 import games_pb2
from facedown.wire.encoding import Writer, heading, item_writer, write, writers


@cache
def _item_writers(view: Descriptor) -> dict[str, Writer]:
    return {field.name: item_writer(field) for field in view.fields if field.message_type}


class Views:
    """For one table. A move changes little, so each part is serialized again only if it differs."""

    def __init__(self, game: str) -> None:
        field = games_pb2.View.DESCRIPTOR.fields_by_name[game]
        assert field.message_type
        self.heading = heading(field.number)
        self._fields, self._items = writers(field.message_type), _item_writers(field.message_type)
        self._last: dict[object, tuple[Any, bytes]] = {}

    def public(self, view: View) -> bytes:
        parts = []
        for name, value in view.items():
            if name not in self._items:
                parts.append(self._fields[name](value))
                continue
            for place, item in enumerate(value if type(value) is list else (value,)):
                last = self._last.get((name, place))
                if last is None or last[0] != item:
                    last = self._last[name, place] = item, self._items[name](item)
                parts.append(last[1])
        return b"".join(parts)

    def private(self, seat: Seat, view: View) -> bytes:
        last = self._last.get(seat)
        if last is None or last[0] != view:
            last = self._last[seat] = view, write(self._fields, view)
        return last[1]
