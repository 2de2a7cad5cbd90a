"""Request ids, by which a stream recognises a retry of a write that it already holds."""

from typing import NamedTuple

from facedown.table.refusals import Refusal


class Request(NamedTuple):
    """Digests of a write's id and of its content."""

    key: str
    content: str

    @property
    def stored(self) -> str:
        return f"{self.key}.{self.content}"


def request_id_reused() -> Refusal:
    return Refusal("REQUEST_ID_REUSED", "That request id was already used for something else.")
